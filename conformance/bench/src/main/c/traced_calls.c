/* The calls that io.qpkit.bench.trace.Targets makes on null_verbs.c: timed ones, or as many as asked for judge to read. */
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TIMED = 20000000, DEPTH = 1000, SIGNAL_EVERY = 10 };

static struct ibv_context *context;
static struct ibv_cq_ex *cq;
static struct ibv_sge sge = {.addr = 0x1000, .length = 64, .lkey = 1};
static struct ibv_send_wr *bad_send, send = {.sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_SEND, .send_flags = IBV_SEND_SIGNALED};
static struct ibv_recv_wr *bad_receive, receive = {.sg_list = &sge, .num_sge = 1};
static struct ibv_wc wc;

/* Five calls with its destroy. It is its own peer. */
static struct ibv_qp *connected_qp(void)
{
    struct ibv_qp_init_attr_ex init = {
        .qp_type = IBV_QPT_RC, .send_cq = ibv_cq_ex_to_cq(cq), .recv_cq = ibv_cq_ex_to_cq(cq), .cap = {DEPTH, 8, 1, 1, 0},
        .comp_mask = IBV_QP_INIT_ATTR_SEND_OPS_FLAGS, .send_ops_flags = IBV_QP_EX_WITH_SEND};
    struct ibv_qp *qp = ibv_create_qp_ex(context, &init);
    struct ibv_qp_attr attr = {
        .port_num = 1, .path_mtu = IBV_MTU_1024, .dest_qp_num = qp->qp_num, .ah_attr = {.port_num = 1, .dlid = 1}};
    static const int masks[] = {0x39, 0x129181, 0x12e01};
    for (int step = 0; step < 3; step++) {
        attr.qp_state = IBV_QPS_INIT + step;
        ibv_modify_qp(qp, &attr, masks[step]);
    }
    return qp;
}

static void post_extended(struct ibv_qp_ex *qp)
{
    ibv_wr_start(qp);
    qp->wr_flags = IBV_SEND_SIGNALED;
    ibv_wr_send(qp);
    ibv_wr_set_sge(qp, sge.lkey, sge.addr, sge.length);
    ibv_wr_complete(qp);
}

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

#define TIME(name, call)                                       \
    do {                                                       \
        double start = cpu_ns();                               \
        for (int i = 0; i < TIMED; i++)                        \
            call;                                              \
        printf("%s %f\n", name, (cpu_ns() - start) / TIMED);   \
    } while (0)

int main(int argc, char **argv)
{
    context = ibv_open_device(&(struct ibv_device){.name = "null0"});
    cq = ibv_create_cq_ex(context, &(struct ibv_cq_init_attr_ex){.cqe = 16, .wc_flags = IBV_WC_EX_WITH_QP_NUM});
    struct ibv_qp *qp = connected_qp();
    int calls = argc > 2 ? atoi(argv[2]) : 0;
    if (argc == 1) {
        TIME("ibv_post_send", ibv_post_send(qp, &send, &bad_send));
        TIME("ibv_post_recv", ibv_post_recv(qp, &receive, &bad_receive));
        TIME("ibv_poll_cq", ibv_poll_cq(ibv_cq_ex_to_cq(cq), 1, &wc));
        TIME("ibv_wr_start..complete", post_extended((struct ibv_qp_ex *)qp));
        TIME("ibv_start..end_poll", (ibv_start_poll(cq, NULL), ibv_end_poll(cq)));
    } else if (!strcmp(argv[1], "traffic")) {
        for (int i = 0; i < calls / 2; i++) {
            ibv_post_send(qp, &send, &bad_send);
            ibv_poll_cq(ibv_cq_ex_to_cq(cq), 1, &wc);
        }
    } else if (!strcmp(argv[1], "deep-queue")) {
        for (int posts = 1; calls-- > 0; posts++) {
            send.send_flags = posts % SIGNAL_EVERY ? 0 : IBV_SEND_SIGNALED;
            ibv_post_send(qp, &send, &bad_send);
            if (send.send_flags && posts >= DEPTH)
                calls -= ibv_poll_cq(ibv_cq_ex_to_cq(cq), 1, &wc);
        }
    } else {
        for (int i = 0; i < calls / 5; i++)
            ibv_destroy_qp(connected_qp());
    }
    return 0;
}
