/*
 * qpkit-agent makes the verbs calls that it reads on standard input, and answers on standard output.
 * Build it with: cc -O2 -o qpkit-agent qpkit-agent.c -libverbs -lpthread -ldl
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "calls.c"

#include "agent_lines.c"

#include "agent_kernel.c"
#include "agent_memory.c"
#include "agent_race.c"
#include "agent_wait.c"

#define GREETING "qpkit-agent 1"

static const struct call AGENT_CALLS[] = {
    ENTRY(map_memory), ENTRY(read_memory), ENTRY(write_memory),  ENTRY(wait),
    ENTRY(sleep),      ENTRY(read_log),    ENTRY(count_objects), {NULL, NULL},
};

static const struct call *call_named(const char *name) {
    const struct call *call = find_call(VERBS_CALLS, name);
    return call ? call : find_call(AGENT_CALLS, name);
}

/* The main thread may be in a call that never returns. It gets a moment to finish what it has been sent. */
static void *exit_after_hangup(void *unused UNUSED) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLRDHUP};
    while (poll(&input, 1, -1) < 0)
        ;
    sleep(1);
    _exit(1);
}

/* Not on a virtual machine's port: with a second thread polling it, reads were seen to miss their wake-up. */
static bool watch_for_hangup(void) {
    struct stat input;
    pthread_t watcher;
    return (!fstat(STDIN_FILENO, &input) && S_ISCHR(input.st_mode)) ||
           !pthread_create(&watcher, NULL, exit_after_hangup, NULL);
}

int main(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], "--version")) {
        puts(GREETING);
        return 0;
    }
    prctl(PR_SET_NAME, "qpkit-agent");
    /* Providers print to standard output, so the answers get a descriptor of their own. */
    answers = fdopen(dup(STDOUT_FILENO), "w");
    if (!answers || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 || !watch_for_hangup())
        die("cannot start");
    setvbuf(answers, NULL, _IOFBF, 1 << 16);
    setvbuf(stdout, NULL, _IOLBF, 0);
    fputs("\n" GREETING "\n", answers);
    for (struct request *request; (request = read_request());) {
        if (!strcmp(request->name, "race")) {
            forget_looks();
            race(request);
            continue;
        }
        if (!answer_from_wait(request))
            make(request);
        write_answer(request);
        remember(request);
    }
    return 0;
}
