/* What is known of each of the program's objects, from the first time that it is seen. */
#include <pthread.h>

#include "trace.h"

struct table contexts, cqs, qps, qp_numbers, others;

static pthread_mutex_t adopting = PTHREAD_MUTEX_INITIALIZER;

static void on_fork_in_child(void)
{
    pthread_mutex_init(&adopting, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, on_fork_in_child);
}

struct traced_context *find_context(struct ibv_context *context,
                                    void (*wrap)(struct ibv_context *, struct traced_context *))
{
    struct traced_context *traced = table_find(&contexts, (uintptr_t)context);
    if (traced && traced->generation == log_generation)
        return traced;
    pthread_mutex_lock(&adopting);
    traced = table_find(&contexts, (uintptr_t)context);
    if (!traced && wrap && (traced = table_add(&contexts, (uintptr_t)context, sizeof *traced)))
        wrap(context, traced);
    if (traced && traced->generation != log_generation) {
        record_device(context, traced);
        traced->generation = log_generation;
    }
    pthread_mutex_unlock(&adopting);
    return traced;
}

unsigned context_id(struct ibv_context *context)
{
    struct traced_context *traced = known_context(context);
    return traced ? traced->entry.id : 0;
}

unsigned new_id(const void *object)
{
    struct entry *entry = object ? table_add(&others, (uintptr_t)object, sizeof *entry) : NULL;
    return entry ? entry->id : 0;
}

int destroy(const char *verb, struct table *table, void *object, int (*real)(void *))
{
    struct entry *entry = table_find(table, (uintptr_t)object);
    unsigned id = entry ? entry->id : 0;
    table_begin_removal(entry);
    int result = CALL(real(object));
    table_end_removal(entry, !result);
    if (id || !depth)
        record("%s id=%u err=%d", verb, id, error_of(result));
    return result;
}

/* One that a vendor's library created is known from its first use, and has no record of its creation. */
struct traced_cq *cq_of(struct ibv_cq *cq)
{
    if (!cq)
        return NULL;
    return table_find(&cqs, (uintptr_t)cq) ?: table_add(&cqs, (uintptr_t)cq, sizeof(struct traced_cq));
}

struct numbered {
    struct entry entry;
    struct traced_qp *_Atomic qp;
};

uint64_t number_key(const struct traced_context *context, uint32_t qp_num)
{
    return (uint64_t)context->entry.id << 32 | qp_num;
}

struct traced_qp *qp_numbered(const struct traced_context *context, uint32_t qp_num)
{
    struct numbered *numbered = table_find(&qp_numbers, number_key(context, qp_num));
    return numbered ? numbered->qp : NULL;
}

struct traced_qp *enter_qp(struct ibv_qp *qp)
{
    struct traced_context *context = known_context(qp->context);
    struct traced_qp *traced = context ? table_add(&qps, (uintptr_t)qp, sizeof *traced) : NULL;
    if (!traced)
        return NULL;
    traced->context = context;
    traced->qp_num = qp->qp_num;
    traced->generation = log_generation;
    /* These have no CQs, and their members for them may be anything. */
    if (qp->qp_type != IBV_QPT_XRC_RECV) {
        traced->cqs[SEND] = cq_of(qp->send_cq);
        traced->cqs[RECV] = qp->qp_type == IBV_QPT_XRC_SEND ? NULL : cq_of(qp->recv_cq);
    }
    for (enum side side = SEND; side <= RECV; side++) {
        struct traced_cq *cq = traced->cqs[side];
        if (cq && (side == SEND || cq != traced->cqs[SEND]) && cq->qps_attached++ == 0)
            cq->first_qp = traced;
    }
    struct numbered *numbered = table_add(&qp_numbers, number_key(context, qp->qp_num), sizeof *numbered);
    if (numbered)
        numbered->qp = traced;
    return traced;
}

/* For a QP that a vendor's library created, or the parent of this process. */
struct traced_qp *adopt_qp(struct ibv_qp *qp)
{
    struct traced_qp *traced = table_find(&qps, (uintptr_t)qp);
    if (traced && traced->qp_num == qp->qp_num)
        traced->generation = log_generation;
    else
        traced = enter_qp(qp);
    if (traced)
        record("adopt_qp context=%u id=%u qp_type=%u qp_num=0x%x", context_id(qp->context), traced->entry.id,
               qp->qp_type, qp->qp_num);
    return traced;
}
