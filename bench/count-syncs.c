// Preloaded into a server, appends one byte to the file $SYNC_COUNT for each of its syncs.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int tally = -1;

__attribute__((constructor)) static void open_tally(void) {
  const char *path = getenv("SYNC_COUNT");
  if (path) tally = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static int counted(long call, int file) {
  if (tally >= 0 && write(tally, ".", 1) != 1) abort();
  return syscall(call, file);
}

int fsync(int file) { return counted(SYS_fsync, file); }

int fdatasync(int file) { return counted(SYS_fdatasync, file); }
