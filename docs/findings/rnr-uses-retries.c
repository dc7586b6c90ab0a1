/*
 * A send that waits for a receive uses up retry_cnt, although each attempt gets an RNR NAK.
 *
 * Fails on: 6.1
 */
#include "setup.h"

int main(int argc, char **argv)
{
    open_device(argc, argv);
    struct ibv_qp *a = create_qp(IBV_QPT_RC, NULL), *b = create_qp(IBV_QPT_RC, NULL);
    settings.rnr_retry = 7; /* for ever */
    settings.retry_cnt = 0;
    settings.timeout = 16; /* 268 ms, far longer than any answer takes */
    connect_qps(a, b);

    need(!post_send(a, 1, mr->lkey));
    sleep(2);
    need(!post_recv(b));
    return report("send whose receive comes 2 s late", IBV_WC_SUCCESS, next_status(a));
}
