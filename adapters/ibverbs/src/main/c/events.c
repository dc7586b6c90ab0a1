/* Completion and asynchronous events. Each is acknowledged at once, because a destroy waits for that. */
#include <fcntl.h>

#include "calls.h"

static int stop_blocking(int fd) {
    int flags = fcntl(fd, F_GETFL);
    return flags < 0 || fcntl(fd, F_SETFL, flags | O_NONBLOCK) < 0 ? errno : 0;
}

CALL(create_comp_channel) {
    struct ibv_context *context = take_pointer(in);
    struct ibv_comp_channel *channel;
    int status = CREATE(channel, ibv_create_comp_channel(context));
    if (status)
        return status;
    if ((status = stop_blocking(channel->fd)) || (status = stop_blocking(context->async_fd))) {
        ibv_destroy_comp_channel(channel);
        return status;
    }
    put_pointer(out, channel);
    return 0;
}

CALL(destroy_comp_channel) { return STATUS(ibv_destroy_comp_channel(take_pointer(in))); }

CALL(req_notify_cq) {
    struct ibv_cq *cq = take_pointer(in);
    return STATUS(ibv_req_notify_cq(cq, take(in)));
}

CALL(get_cq_event) {
    struct ibv_cq *cq;
    void *cq_context;
    int status = STATUS(ibv_get_cq_event(take_pointer(in), &cq, &cq_context));
    if (status)
        return status;
    ibv_ack_cq_events(cq, 1);
    put_pointer(out, cq);
    return 0;
}

CALL(get_async_event) {
    struct ibv_async_event event = {0};
    int status = STATUS(ibv_get_async_event(take_pointer(in), &event));
    if (status)
        return status;
    put(out, event.event_type);
    if (event.event_type == IBV_EVENT_PORT_ERR)
        put(out, event.element.port_num);
    else
        put_pointer(out, event.element.qp);
    ibv_ack_async_event(&event);
    return 0;
}
