/* Lanes of calls, each on a thread of its own. */
#include <pthread.h>
#include <sched.h>

#include "calls.h"

enum { SPINS_BEFORE_YIELD = 400 };

struct lane {
    pthread_t thread;
    struct request **requests;
    word count;
    word spins;
};

static int lanes_absent;

static void *run_lane(void *argument) {
    struct lane *lane = argument;
    __atomic_sub_fetch(&lanes_absent, 1, __ATOMIC_SEQ_CST);
    /* A lane that has no processor yet comes sooner if this one gives way. */
    for (word spin = 0; __atomic_load_n(&lanes_absent, __ATOMIC_SEQ_CST); spin++)
        if (spin > SPINS_BEFORE_YIELD)
            sched_yield();
    for (volatile word spin = 0; spin < lane->spins; spin++)
        ;
    for (word i = 0; i < lane->count; i++)
        make_prepared(lane->requests[i]);
    return NULL;
}

/* Reads the lanes' requests, which follow the race's own, and answers all of them in the order in which they came. */
static void race(struct request *race) {
    size_t count = race->count / 2;
    struct lane *lanes = resize(NULL, count * sizeof *lanes);
    struct words in = {race->words};
    for (struct lane *lane = lanes; lane < lanes + count; lane++) {
        lane->count = take(&in);
        lane->spins = take(&in);
        lane->requests = resize(NULL, lane->count * sizeof *lane->requests);
        for (word i = 0; i < lane->count; i++) {
            if (!(lane->requests[i] = read_request()))
                die("the input ends inside a race");
            prepare(lane->requests[i]);
        }
    }
    lanes_absent = count;
    for (size_t i = 1; i < count; i++)
        if (pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]))
            die("cannot start a thread for a race");
    if (count)
        run_lane(lanes);
    for (size_t i = 1; i < count; i++)
        pthread_join(lanes[i].thread, NULL);
    write_answer(race);
    for (struct lane *lane = lanes; lane < lanes + count; lane++) {
        for (word i = 0; i < lane->count; i++) {
            write_answer(lane->requests[i]);
            free_request(lane->requests[i]);
        }
        free(lane->requests);
    }
    free(lanes);
    free_request(race);
}
