/* What the load generators share. They only ever connect to 127.0.0.1. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum { DIGITS = 12, STALL_MILLIS = 20000 };

static uint64_t errors, misses, seed = 88172645463325252ULL;

static void die(const char *why) { fprintf(stderr, "load: %s\n", why); exit(1); }

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static uint64_t random_below(uint64_t bound) {
    seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17;
    return (unsigned __int128)seed * bound >> 64;
}

static void write_digits(char *digits, uint64_t n) {
    for (int d = DIGITS - 1; d >= 0; d--) digits[d] = '0' + n % 10, n /= 10;
}

static void write_all(int fd, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t n = write(fd, bytes + done, size - done);
        if (n <= 0) die("the server closed a connection");
        done += n;
    }
}

/* Returns the length of the reply at p, or 0 if it has not fully arrived. */
static size_t read_resp(const char *p, const char *end) {
    const char *line = p < end ? memchr(p, '\n', end - p) : NULL;
    if (!line) return 0;
    size_t size = line + 1 - p;
    if (*p == '+' || *p == ':') return size;
    if (*p == '-') return errors++, size;
    if (*p != '$' && *p != '*') die("not a RESP2 reply");
    if (p[1] == '-') return misses++, size;
    size_t n = 0;
    for (const char *d = p + 1; *d != '\r'; d++) n = n * 10 + (*d - '0');
    if (*p == '$') return p + size + n + 2 <= end ? size + n + 2 : 0;
    for (size_t part; n > 0; n--, size += part)
        if (!(part = read_resp(p + size, end))) return 0;
    return size;
}

static int open_connection(int port, int skip_greeting) {
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    char greeting[128];
    if (connect(fd, (struct sockaddr *)&to, sizeof to)) die("cannot connect");
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (skip_greeting && recv(fd, greeting, sizeof greeting, MSG_WAITALL) != sizeof greeting) die("no greeting");
    return fd;
}
