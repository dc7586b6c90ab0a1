/* Requests and answers as lines of hexadecimal words. */
#include <stdio.h>
#include <unistd.h>

#include "calls.h"

enum { MOST_BYTES = 1 << 16, ANSWER_WORDS = MOST_BYTES / sizeof(word) + 1 };

/* A request that is short of words reads zeros. No call takes more than this before it takes a count. */
enum { PADDING_WORDS = 64 };

struct request {
    char name[32];
    const struct call *call;
    int status;
    word *answer;
    size_t answer_count;
    size_t count;
    word words[];
};

static FILE *answers;

static const struct call *call_named(const char *name);

static void die(const char *why) {
    fprintf(stderr, "qpkit-agent: %s\n", why);
    exit(2);
}

static void *resize(void *block, size_t size) {
    if (!(block = realloc(block, size ? size : 1)))
        die("out of memory");
    return block;
}

/* Answers are flushed only before a read, so requests that came together are answered together. */
static char *read_line(void) {
    static char *buffer;
    static size_t capacity, start, end;
    for (size_t searched = start;;) {
        char *newline = searched < end ? memchr(buffer + searched, '\n', end - searched) : NULL;
        if (newline) {
            char *line = buffer + start;
            *newline = 0;
            start = newline + 1 - buffer;
            return line;
        }
        if (start)
            memmove(buffer, buffer + start, end - start);
        searched = end -= start;
        start = 0;
        if (capacity - end < MOST_BYTES)
            buffer = resize(buffer, capacity = 2 * capacity + MOST_BYTES);
        fflush(answers);
        ssize_t got = read(STDIN_FILENO, buffer + end, capacity - end);
        if (got == 0 || (got < 0 && errno != EINTR))
            return NULL;
        end += got > 0 ? got : 0;
    }
}

static int digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

/* Null at the end of input. */
static struct request *read_request(void) {
    char *line;
    do
        line = read_line();
    while (line && (!*line || *line == ':'));
    if (!line)
        return NULL;
    size_t most = PADDING_WORDS;
    for (const char *at = line; (at = strchr(at, ' ')); at++)
        most++;
    size_t size = sizeof(struct request) + most * sizeof(word);
    struct request *request = memset(resize(NULL, size), 0, size);
    size_t length = strcspn(line, " ");
    memcpy(request->name, line, length < sizeof request->name ? length : sizeof request->name - 1);
    request->call = call_named(request->name);
    const char *at = line + length;
    while (*at == ' ' && digit_value(at[1]) >= 0) {
        uint64_t value = 0;
        for (int digit; (digit = digit_value(*++at)) >= 0;)
            value = value << 4 | digit;
        request->words[request->count++] = value;
    }
    if (*at) {
        fprintf(stderr, "qpkit-agent: word %zu of %s is not lower-case hexadecimal\n", request->count, request->name);
        exit(2);
    }
    return request;
}

static void free_request(struct request *request) {
    if (request)
        free(request->answer);
    free(request);
}

/* Apart from making the call, so that the threads of a race allocate nothing. */
static void prepare(struct request *request) { request->answer = resize(request->answer, ANSWER_WORDS * sizeof(word)); }

static void make_prepared(struct request *request) {
    struct words in = {request->words}, out = {request->answer};
    request->status = request->call ? request->call->make(&in, &out) : EOPNOTSUPP;
    request->answer_count = out.next - request->answer;
}

static void make(struct request *request) {
    prepare(request);
    make_prepared(request);
    request->answer = resize(request->answer, request->answer_count * sizeof(word));
}

/* Not printf, which takes most of a run's time under emulation. */
static void write_word(uint64_t value) {
    char text[1 + 2 * sizeof value], *at = text + sizeof text;
    do
        *--at = "0123456789abcdef"[value & 0xf];
    while (value >>= 4);
    *--at = ' ';
    fwrite_unlocked(at, 1, text + sizeof text - at, answers);
}

static void write_answer(const struct request *request) {
    fputc('=', answers);
    write_word(request->status);
    for (size_t i = 0; i < request->answer_count; i++)
        write_word(request->answer[i]);
    fputc('\n', answers);
}
