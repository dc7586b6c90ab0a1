/* What the kernel says beside the verbs: its log, and the objects that it holds for this process. */
#include <fcntl.h>
#include <linux/netlink.h>
#include <sys/socket.h>

#include "calls.h"

enum { LONGEST_RECORD = 8192 };

CALL(read_log) {
    static int kmsg = -1;
    static char records[MOST_BYTES];
    if (kmsg < 0 && (kmsg = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC)) < 0)
        return errno;
    size_t length = 0;
    while (sizeof records - length >= LONGEST_RECORD) {
        ssize_t got = read(kmsg, records + length, LONGEST_RECORD);
        if (got > 0)
            length += got;
        /* EPIPE says that records were overwritten; the next read gives the oldest that is left. */
        else if (got == 0 || errno != EPIPE)
            break;
    }
    put_bytes(out, records, length);
    return 0;
}

/* The numbers of rdma_netlink.h, whose older copies lack some of them. */
enum { RDMA_NETLINK = 20, NLDEV = 5 << 10, ATTR_DEV_INDEX = 1, ATTR_RES_PID = 28 };

/* For PDs, CQs, QPs, SRQs and regions: the command that lists them, and the attribute that holds the list. */
static const struct listing {
    int command, table;
} LISTINGS[] = {{14, 46}, {12, 35}, {10, 19}, {23, 88}, {13, 40}};

#define EACH_ATTRIBUTE(attr, start, length)                                                                            \
    for (const struct nlattr *attr = (const void *)(start);                                                            \
         (const char *)(attr + 1) <= (const char *)(start) + (length) && attr->nla_len >= NLA_HDRLEN;                  \
         attr = (const void *)((const char *)attr + NLA_ALIGN(attr->nla_len)))

static int own_entries(const struct nlattr *table) {
    int count = 0;
    EACH_ATTRIBUTE(entry, table + 1, table->nla_len - NLA_HDRLEN)
        EACH_ATTRIBUTE(field, entry + 1, entry->nla_len - NLA_HDRLEN)
            count += field->nla_type == ATTR_RES_PID && *(const pid_t *)(field + 1) == getpid();
    return count;
}

/* A kind that this kernel does not list counts as none. */
static int own_objects(int netlink, uint32_t device, const struct listing *listing) {
    static uint32_t reply[MOST_BYTES / sizeof(uint32_t)];
    struct {
        struct nlmsghdr header;
        struct nlattr attr;
        uint32_t device;
    } request = {
        .header = {sizeof request, NLDEV + listing->command, NLM_F_REQUEST | NLM_F_DUMP, 0, 0},
        .attr = {NLA_HDRLEN + sizeof device, ATTR_DEV_INDEX},
        .device = device,
    };
    int count = 0;
    if (send(netlink, &request, sizeof request, 0) < 0)
        return 0;
    for (int left; (left = recv(netlink, reply, sizeof reply, 0)) > 0;)
        for (struct nlmsghdr *message = (void *)reply; NLMSG_OK(message, left); message = NLMSG_NEXT(message, left)) {
            if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR)
                return count;
            EACH_ATTRIBUTE(attr, NLMSG_DATA(message), message->nlmsg_len - NLMSG_HDRLEN)
                if ((attr->nla_type & NLA_TYPE_MASK) == listing->table)
                    count += own_entries(attr);
        }
    return count;
}

CALL(count_objects) {
    struct ibv_context *context = take_pointer(in);
    int device = ibv_get_device_index(context->device);
    if (device < 0)
        return EOPNOTSUPP;
    int netlink = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, RDMA_NETLINK);
    if (netlink < 0)
        return errno;
    for (size_t i = 0; i < sizeof LISTINGS / sizeof *LISTINGS; i++)
        put(out, own_objects(netlink, device, &LISTINGS[i]));
    close(netlink);
    return 0;
}
