/* The life of a completion queue. */
#include "trace.h"

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context, struct ibv_comp_channel *channel,
                             int vector)
{
    notice_context(context);
    struct ibv_cq *cq = CALL(REAL(ibv_create_cq)(context, cqe, cq_context, channel, vector));
    cq_created(cq, context, cqe);
    return cq;
}

int ibv_resize_cq(struct ibv_cq *cq, int cqe)
{
    int result = CALL(REAL(ibv_resize_cq)(cq, cqe));
    record("resize_cq id=%u cqe=%u err=%d", id_in(&cqs, cq), cqe, error_of(result));
    return result;
}

int ibv_destroy_cq(struct ibv_cq *cq)
{
    return destroy("destroy_cq", &cqs, cq, (void *)REAL(ibv_destroy_cq));
}
