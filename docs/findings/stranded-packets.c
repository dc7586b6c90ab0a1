/*
 * A packet that arrives during a modify of max_dest_rd_atomic is not served. This tries up to 2,000 times.
 *
 * Sometimes fails on: 6.12 7.3
 */
#include "setup.h"

int main(int argc, char **argv)
{
    open_device(argc, argv);
    struct ibv_qp *a = create_qp(IBV_QPT_RC, NULL), *b = create_qp(IBV_QPT_RC, NULL);
    settings.timeout = 0; /* a resend would wake the responder */
    connect_qps(a, b);
    move(b, IBV_QPS_SQD);
    usleep(100000);
    struct ibv_sge sge = {(uintptr_t)buffer, 16, mr->lkey};
    struct ibv_qp_attr same = {.max_dest_rd_atomic = settings.max_dest_rd_atomic};
    int status = IBV_WC_SUCCESS, round = 0;
    while (status == IBV_WC_SUCCESS && round++ < 2000) {
        post(a, (struct ibv_send_wr){
            .opcode = IBV_WR_RDMA_WRITE, .sg_list = &sge, .num_sge = 1, .wr.rdma = {sge.addr + 4096, mr->rkey},
        });
        dawdle(round);
        for (int i = 0; i < 4; i++)
            need(!ibv_modify_qp(b, &same, IBV_QP_MAX_DEST_RD_ATOMIC));
        status = next_status(a);
    }
    move(b, IBV_QPS_ERR); /* frees the packet, which would block the destroy at exit */
    char what[32];
    snprintf(what, sizeof what, "write %d", status == IBV_WC_SUCCESS ? round - 1 : round);
    return report(what, IBV_WC_SUCCESS, status);
}
