#include "fixture.h"

#include <errno.h>
#include <string.h>

struct ibv_context *context;
struct ibv_mr *mr;

static char memory[4096];

void open_device(void)
{
    struct ibv_device **devices = ibv_get_device_list(NULL);
    NEED(devices && devices[0] && (context = ibv_open_device(devices[0])));
    ibv_free_device_list(devices);
    strcpy(memory, "a-secret-payload");
    struct ibv_pd *pd = ibv_alloc_pd(context);
    NEED(pd && (mr = ibv_reg_mr(pd, memory, sizeof memory, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)));
}

struct end create_end(void)
{
    struct end end = {.cq_ex = ibv_create_cq_ex(context, &(struct ibv_cq_init_attr_ex){.cqe = 64})};
    NEED(end.cq_ex);
    end.cq = ibv_cq_ex_to_cq(end.cq_ex);
    struct ibv_qp_init_attr_ex init = {
        .qp_type = IBV_QPT_RC, .send_cq = end.cq, .recv_cq = end.cq, .cap = {8, 8, 1, 1, 0}, .pd = mr->pd,
        .comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS, .send_ops_flags = IBV_QP_EX_WITH_SEND};
    NEED((end.qp = ibv_create_qp_ex(context, &init)));
    return end;
}

struct ibv_qp_attr path_to(uint32_t qp_num)
{
    struct ibv_qp_attr attr = {
        .port_num = 1, .qp_access_flags = IBV_ACCESS_REMOTE_WRITE, .path_mtu = IBV_MTU_1024, .dest_qp_num = qp_num,
        .rq_psn = 100, .sq_psn = 100, .max_rd_atomic = 1, .max_dest_rd_atomic = 1, .min_rnr_timer = 12, .timeout = 18,
        .retry_cnt = 6, .rnr_retry = 7, .ah_attr = {.port_num = 1, .is_global = 1, .grh.hop_limit = 64}};
    NEED(!ibv_query_gid(context, 1, 0, &attr.ah_attr.grh.dgid));
    return attr;
}

int modify(struct end end, struct ibv_qp_attr attr, enum ibv_qp_state state, int mask)
{
    attr.qp_state = state;
    return ibv_modify_qp(end.qp, &attr, mask);
}

void bring_up(struct end end, struct ibv_qp_attr attr)
{
    NEED(!modify(end, attr, IBV_QPS_INIT, TO_INIT) && !modify(end, attr, IBV_QPS_RTR, TO_RTR) &&
         !modify(end, attr, IBV_QPS_RTS, TO_RTS));
}

void connect_ends(struct end a, struct end b)
{
    bring_up(a, path_to(b.qp->qp_num));
    bring_up(b, path_to(a.qp->qp_num));
}

void reset(struct end end)
{
    NEED(!modify(end, (struct ibv_qp_attr){0}, IBV_QPS_RESET, IBV_QP_STATE));
}

int post(struct end end, enum ibv_wr_opcode opcode, uint64_t wr_id)
{
    struct ibv_sge sge = {(uintptr_t)memory, 16, mr->lkey};
    struct ibv_send_wr *bad, wr = {.wr_id = wr_id, .sg_list = &sge, .num_sge = 1, .opcode = opcode,
                                   .send_flags = IBV_SEND_SIGNALED, .wr.rdma = {(uintptr_t)memory + 64, mr->rkey}};
    return ibv_post_send(end.qp, &wr, &bad);
}

void post_extended(struct end end, uint64_t wr_id)
{
    struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(end.qp);
    ibv_wr_start(qp);
    qp->wr_id = wr_id;
    qp->wr_flags = IBV_SEND_SIGNALED;
    ibv_wr_send(qp);
    ibv_wr_set_sge(qp, mr->lkey, (uintptr_t)memory, 16);
    NEED(!ibv_wr_complete(qp));
}

void post_receive(struct end end, uint64_t wr_id)
{
    struct ibv_sge sge = {(uintptr_t)memory + 128, 16, mr->lkey};
    struct ibv_recv_wr *bad, wr = {.wr_id = wr_id, .sg_list = &sge, .num_sge = 1};
    NEED(!ibv_post_recv(end.qp, &wr, &bad));
}

struct ibv_wc await(struct end end)
{
    struct ibv_wc wc;
    while (!ibv_poll_cq(end.cq, 1, &wc))
        sched_yield();
    return wc;
}

uint64_t await_extended(struct end end)
{
    while (ibv_start_poll(end.cq_ex, &(struct ibv_poll_cq_attr){0}) == ENOENT)
        sched_yield();
    uint64_t wr_id = end.cq_ex->wr_id;
    ibv_end_poll(end.cq_ex);
    return wr_id;
}
