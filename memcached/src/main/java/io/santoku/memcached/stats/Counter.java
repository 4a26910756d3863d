package io.santoku.memcached.stats;

/// What the door counts. In lower case, each is its name in `stats`.
public enum Counter {
  CMD_SET,
  CMD_FLUSH,
  GET_HITS,
  GET_MISSES,
  GET_EXPIRED,
  DELETE_MISSES,
  DELETE_HITS,
  INCR_MISSES,
  INCR_HITS,
  DECR_MISSES,
  DECR_HITS,
  CAS_MISSES,
  CAS_HITS,
  CAS_BADVAL,
  TOUCH_HITS,
  TOUCH_MISSES,
  STORE_TOO_LARGE,
  STORE_NO_MEMORY,
  AUTH_CMDS,
  AUTH_ERRORS,
  TOTAL_ITEMS
}
