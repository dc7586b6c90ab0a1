/* What the traced programs share: connected QPs on the first device, and calls that must succeed. */
#pragma once
#include <infiniband/verbs.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define NEED(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _Exit(99)))

enum {
    TO_INIT = IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
    TO_RTR = IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
             IBV_QP_MIN_RNR_TIMER,
    TO_RTS = IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
};

/* An extended QP with one extended CQ, which takes the classic calls too. */
struct end {
    struct ibv_cq_ex *cq_ex;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
};

extern struct ibv_context *context;
extern struct ibv_mr *mr;

void open_device(void);
struct end create_end(void);

/* Sound values for all three modifies, to a QP of this device. */
struct ibv_qp_attr path_to(uint32_t qp_num);
int modify(struct end end, struct ibv_qp_attr attr, enum ibv_qp_state state, int mask);
void bring_up(struct end end, struct ibv_qp_attr attr);
void connect_ends(struct end a, struct end b);
void reset(struct end end);

int post(struct end end, enum ibv_wr_opcode opcode, uint64_t wr_id);
void post_extended(struct end end, uint64_t wr_id);
void post_receive(struct end end, uint64_t wr_id);
struct ibv_wc await(struct end end);
uint64_t await_extended(struct end end);
