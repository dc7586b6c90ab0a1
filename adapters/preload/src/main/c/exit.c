/* A program may exit with a context open. The engine must then still send its delayed ACKs. */
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "jvm.h"
#include "soft.h"

static struct {
    struct ibv_device *device;
    atomic_int contexts;
} opened[MAX_DEVICES];

static void *flush_devices(void *unused)
{
    for (int i = 0; i < MAX_DEVICES; i++) {
        if (opened[i].contexts) {
            CALL(words, &(struct ibv_context){.device = opened[i].device});
            call(words, CLOSE_DEVICE);
        }
    }
    return unused;
}

/* On another thread and with a deadline, because a crash handler may be exiting from inside the engine. */
static void on_program_exit(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_t thread;
    if (!call_in_forked_child() && pthread_create(&thread, NULL, flush_devices, NULL) == 0)
        pthread_timedjoin_np(thread, NULL, &deadline);
}

/* A program that is itself a JVM has stopped running Java by the time that it exits. */
static void watch(void)
{
    if (jvm_is_embedded())
        atexit(on_program_exit);
}

void exit_watch(struct ibv_context *context, int change)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch);
    opened[device_of(context)->index].device = context->device;
    opened[device_of(context)->index].contexts += change;
}
