package io.santoku.memcached.request;

/// What a request asks for.
public enum Operation {
  GET(Use.READS, "get"),
  /// Describes an item, without counting as a use of it.
  INSPECT(Use.READS, "get"),
  SET(Use.GROWS, "set"),
  ADD(Use.GROWS, "set"),
  REPLACE(Use.GROWS, "set"),
  APPEND(Use.GROWS, "append"),
  PREPEND(Use.GROWS, "append"),
  INCREMENT(Use.GROWS, "incrby"),
  DECREMENT(Use.GROWS, "decrby"),
  TOUCH(Use.WRITES, "expire"),
  DELETE(Use.WRITES, "del"),
  /// A `set` that has been refused. The value that it was to replace is out of date, and goes.
  DISCARD(Use.WRITES, "set"),
  FLUSH(Use.WRITES, "flushdb"),
  /// It shows something of every key, whatever the user's patterns, as `MONITOR` does.
  LIST_ITEMS(Use.READS, "monitor"),
  STATS,
  VERSION,
  VERBOSITY,
  NO_OP,
  /// Ends a list that has no key left, such as one with spaces after its last.
  END_OF_KEYS,
  LIST_MECHANISMS,
  LOG_IN,
  QUIT,
  /// Only the request's failure is to be reported.
  REFUSE;

  private enum Use {
    NONE,
    READS,
    WRITES,
    GROWS
  }

  private final Use use;
  private final String redisCommand;

  Operation() {
    this(Use.NONE, "");
  }

  Operation(Use use, String redisCommand) {
    this.use = use;
    this.redisCommand = redisCommand;
  }

  public boolean usesData() {
    return use != Use.NONE;
  }

  public boolean hasKey() {
    return use != Use.NONE && this != FLUSH && this != LIST_ITEMS;
  }

  /// The command that a user must be allowed, for an operation that uses data.
  public String redisCommand() {
    return redisCommand;
  }

  boolean writes() {
    return use == Use.WRITES || use == Use.GROWS;
  }

  boolean needsMemory() {
    return use == Use.GROWS;
  }
}
