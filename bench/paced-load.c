/* Sends GET and SET by turns at a fixed rate, whatever the server does, and times each from when it was due.
 * A request waits for a free connection, so none is pipelined. This spins, and so needs a core of its own.
 *
 * usage: paced-load PORT CONNECTIONS RATE SECONDS KEYS VALUE_BYTES [FILL_RATE]
 *   Keys are drawn from the first KEYS that load.c writes. With FILL_RATE, every SET has a new key instead, and one
 *   more connection adds that many new keys a second, in batches that are not timed.
 * Prints one JSON object.
 */
#include "client.h"

enum { FILL_BATCH = 50, MAX_REQUESTS = 100000000, MAX_VALUE_BYTES = 1000, BUFFER_BYTES = 4096 };

typedef struct { int fd, pending; size_t held; double due_at; char in[BUFFER_BYTES]; } Connection;
typedef struct { size_t size, hole; char bytes[BUFFER_BYTES]; } Request;

static Request get, set;
static uint64_t keys, next_key;
static int growing;

static void build(Request *request, const char *head, int value_bytes) {
    request->hole = sprintf(request->bytes, "%s$%d\r\nkey:", head, DIGITS + 4);
    char *end = request->bytes + request->hole + DIGITS;
    if (value_bytes) end += sprintf(end, "\r\n$%d\r\n%0*d", value_bytes, value_bytes, 0);
    request->size = stpcpy(end, "\r\n") - request->bytes;
}

static void send_copies(Connection *c, const Request *request, int count) {
    static char batch[FILL_BATCH * BUFFER_BYTES];
    for (int i = 0; i < count; i++) {
        char *copy = memcpy(batch + i * request->size, request->bytes, request->size);
        write_digits(copy + request->hole, growing && request == &set ? next_key++ : random_below(keys));
    }
    write_all(c->fd, batch, count * request->size);
    c->pending = count;
}

static void receive(Connection *c) {
    ssize_t n = read(c->fd, c->in + c->held, sizeof c->in - c->held);
    if (n <= 0) die("the server closed a connection, or a reply is too large");
    const char *p = c->in, *end = c->in + c->held + n;
    for (size_t size; (size = read_resp(p, end)); p += size)
        if (--c->pending < 0) die("more replies than requests");
    memmove(c->in, p, c->held = end - p);
}

static int ascending(const void *a, const void *b) { return (*(float *)a > *(float *)b) - (*(float *)a < *(float *)b); }

int main(int argc, char **argv) {
    if (argc < 7) die("usage: paced-load PORT CONNECTIONS RATE SECONDS KEYS VALUE_BYTES [FILL_RATE]");
    int port = atoi(argv[1]), connections = atoi(argv[2]), value_bytes = atoi(argv[6]);
    double rate = atof(argv[3]), seconds = atof(argv[4]), fill_rate = argc > 7 ? atof(argv[7]) : 0;
    next_key = keys = atoll(argv[5]), growing = argc > 7, seed += getpid();
    if (rate <= 0 || rate * seconds < 1 || rate * seconds > MAX_REQUESTS) die("too few requests, or too many");
    if (connections < 1 || value_bytes < 1 || value_bytes > MAX_VALUE_BYTES) die("bad CONNECTIONS or VALUE_BYTES");
    build(&get, "*2\r\n$3\r\nGET\r\n", 0), build(&set, "*3\r\n$3\r\nSET\r\n", value_bytes);

    uint64_t total = rate * seconds, sent = 0, answered = 0, to_fill = fill_rate * seconds, filled = 0;
    float *micros = malloc(total * sizeof *micros);
    memset(micros, 1, total * sizeof *micros); /* so that no page faults while it is timing */
    int poller = epoll_create1(0);
    Connection *all = calloc(connections + 1, sizeof *all), *filler = all + connections;
    Connection **idle = calloc(connections, sizeof *idle); /* a ring: sending takes from it, and a reply gives back */
    for (Connection *c = all; c <= filler; c++) {
        c->fd = open_connection(port, 0);
        epoll_ctl(poller, EPOLL_CTL_ADD, c->fd, &(struct epoll_event){EPOLLIN, {.ptr = c}});
        write_all(c->fd, "PING\r\n", 6); /* so that accepting it is not timed */
        for (c->pending = 1; c->pending;) receive(c);
        if (c != filler) idle[c - all] = c;
    }

    double start = now();
    while (answered < total || filled < to_fill || filler->pending) {
        double at = now();
        if (at > start + seconds + STALL_MILLIS / 1e3) die("the server cannot keep up with this rate");
        for (; sent < total && sent < answered + connections && start + sent / rate <= at; sent++) {
            Connection *c = idle[sent % connections];
            c->due_at = start + sent / rate;
            send_copies(c, sent % 2 ? &set : &get, 1);
        }
        if (filled < to_fill && !filler->pending && start + filled / fill_rate <= at)
            send_copies(filler, &set, FILL_BATCH), filled += FILL_BATCH;
        struct epoll_event ready[64];
        for (int i = 0, count = epoll_wait(poller, ready, 64, 0); i < count; i++) {
            Connection *c = ready[i].data.ptr;
            receive(c);
            if (c == filler || c->pending) continue;
            idle[answered % connections] = c;
            micros[answered++] = (now() - c->due_at) * 1e6;
        }
    }
    qsort(micros, total, sizeof *micros, ascending);
    printf("{\"errors\": %lu, \"misses\": %lu, \"p50_us\": %.0f, \"p99_us\": %.0f, \"p999_us\": %.0f, \"max_us\": %.0f}\n",
           errors, misses, micros[total / 2], micros[total * 99 / 100], micros[total * 999 / 1000], micros[total - 1]);
    return 0;
}
