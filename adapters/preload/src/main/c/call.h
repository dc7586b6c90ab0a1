/*
 * One call on the Java half:
 *
 *     CALL(words, context);
 *     put(words, ...);
 *     int error = call(words, VERB);
 *     ... take(words);
 *
 * To the end of the block the thread takes no signal and cannot be cancelled, since the JVM survives neither a handler
 * that calls a verb or jumps away, nor an unwinding of its frames.
 */
#pragma once
#include <signal.h>

#include "words.h"
#pragma GCC visibility push(hidden)

/* The constants of Verb.java. */
#define VERBS(X)                                                                                       \
    X(OPEN_DEVICE) X(CLOSE_DEVICE) X(ALLOC_PD) X(REG_MR) X(CREATE_AH) X(CREATE_CQ) X(RESIZE_CQ)        \
    X(POLL_CQ) X(REQ_NOTIFY_CQ) X(GET_EVENT) X(CREATE_SRQ) X(MODIFY_SRQ) X(QUERY_SRQ) X(CREATE_QP)     \
    X(MODIFY_QP) X(QUERY_QP) X(ATTACH_MCAST) X(DETACH_MCAST) X(POST_SEND) X(WR_COMPLETE) X(POST_RECV)  \
    X(POST_SRQ_RECV) X(REREG_MR) X(DESTROY) X(ABANDON)

#define ENUMERATOR(verb) verb,
enum verb { VERBS(ENUMERATOR) VERB_COUNT };

/* Every reply fits in this many words. */
enum { REPLY_WORDS = 1024 };

struct call {
    struct words words;
    struct call_buffer *buffer;
    enum verb verb;
    bool refused; /* By the engine, as against failed on the way there. */
    sigset_t signal_mask;
    int cancel_state;
};

#define CALL(name, context)                               \
    struct call call_ __attribute__((cleanup(call_end))); \
    struct words *name = call_begin(&call_, context)

struct words *call_begin(struct call *call, const struct ibv_context *context);
void call_end(struct call *call);

/* Returns 0, or an errno that it also leaves in errno. */
int call(struct words *words, enum verb verb);

/* After a failed post, how many of its requests were posted; SIZE_MAX, which leaves bad_wr null, if the driver does not say. */
size_t call_bad_index(struct words *words);

/* In the child of a fork, which has the JVM's memory but none of its threads. */
bool call_in_forked_child(void);

#pragma GCC visibility pop
