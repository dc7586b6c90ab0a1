/* Polling CQs. */
#include <endian.h>

#include "calls.h"

static void put_completion(struct words *out, const struct ibv_wc *wc) {
    put(out, wc->wr_id);
    put(out, wc->status);
    put(out, wc->qp_num);
    /* ibv_poll_cq(3): the other members of a failed completion are undefined. */
    if (wc->status != IBV_WC_SUCCESS)
        return;
    put(out, wc->opcode);
    put(out, wc->byte_len);
    put(out, wc->wc_flags);
    if (wc->wc_flags & IBV_WC_WITH_IMM)
        put(out, be32toh(wc->imm_data));
    else
        put(out, wc->wc_flags & IBV_WC_WITH_INV ? wc->invalidated_rkey : 0);
    put(out, wc->opcode & IBV_WC_RECV ? wc->src_qp : 0);
}

CALL(poll_cq) {
    struct ibv_cq *cq = take_pointer(in);
    int max = take(in);
    struct ibv_wc completions[BATCH];
    if (max > BATCH)
        return EINVAL;
    /* A provider writes only the members that the opcode defines. */
    for (int i = 0; i < max; i++)
        completions[i] = (struct ibv_wc){0};
    int count = ibv_poll_cq(cq, max, completions);
    if (count < 0)
        return -count;
    put(out, count);
    for (int i = 0; i < count && i < max; i++)
        put_completion(out, &completions[i]);
    return 0;
}

/* Calls only the readers that are defined for this completion. */
static struct ibv_wc read_current(struct ibv_cq_ex *cq) {
    struct ibv_wc wc = {.wr_id = cq->wr_id, .status = cq->status, .qp_num = ibv_wc_read_qp_num(cq)};
    if (wc.status != IBV_WC_SUCCESS)
        return wc;
    wc.opcode = ibv_wc_read_opcode(cq);
    wc.byte_len = ibv_wc_read_byte_len(cq);
    wc.wc_flags = ibv_wc_read_wc_flags(cq);
    if (wc.wc_flags & IBV_WC_WITH_IMM)
        wc.imm_data = ibv_wc_read_imm_data(cq);
    else if (wc.wc_flags & IBV_WC_WITH_INV)
        wc.invalidated_rkey = ibv_wc_read_invalidated_rkey(cq);
    if (wc.opcode & IBV_WC_RECV)
        wc.src_qp = ibv_wc_read_src_qp(cq);
    return wc;
}

CALL(poll_cq_ex) {
    struct ibv_cq_ex *cq = take_pointer(in);
    int max = take(in);
    struct ibv_poll_cq_attr attr = {0};
    if (max > BATCH)
        return EINVAL;
    word *count = out->next;
    put(out, 0);
    int returned = ibv_start_poll(cq, &attr);
    /* ibv_end_poll follows a failed ibv_next_poll, but not a failed ibv_start_poll. */
    if (!returned) {
        do {
            struct ibv_wc wc = read_current(cq);
            put_completion(out, &wc);
        } while (++*count < max && !(returned = ibv_next_poll(cq)));
        ibv_end_poll(cq);
    }
    return returned == ENOENT ? 0 : abs(returned);
}
