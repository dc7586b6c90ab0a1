/* GIDs and address vectors, to and from words. */
#include <endian.h>

#include "calls.h"

static union ibv_gid take_gid(struct words *words) {
    union ibv_gid gid;
    gid.global.subnet_prefix = htobe64(take(words));
    gid.global.interface_id = htobe64(take(words));
    return gid;
}

static void put_gid(struct words *words, const union ibv_gid *gid) {
    put(words, be64toh(gid->global.subnet_prefix));
    put(words, be64toh(gid->global.interface_id));
}

static struct ibv_ah_attr take_ah_attr(struct words *words) {
    struct ibv_ah_attr attr = {0};
    attr.port_num = take(words);
    attr.dlid = take(words);
    attr.sl = take(words);
    attr.is_global = take(words);
    if (attr.is_global) {
        attr.grh.dgid = take_gid(words);
        attr.grh.sgid_index = take(words);
        attr.grh.hop_limit = take(words);
        attr.grh.traffic_class = take(words);
        attr.grh.flow_label = take(words);
    }
    return attr;
}

static void put_ah_attr(struct words *words, const struct ibv_ah_attr *attr) {
    put(words, attr->port_num);
    put(words, attr->dlid);
    put(words, attr->sl);
    put(words, attr->is_global);
    if (attr->is_global) {
        put_gid(words, &attr->grh.dgid);
        put(words, attr->grh.sgid_index);
        put(words, attr->grh.hop_limit);
        put(words, attr->grh.traffic_class);
        put(words, attr->grh.flow_label);
    }
}
