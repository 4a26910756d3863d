package io.santoku.redis.command;

/// Which locks a command runs under.
public enum Locking {
  /// It touches no data.
  NONE,
  /// Those of the keys among its arguments.
  KEYS,
  /// Those of every key.
  EVERYTHING,

  /// Those of every key and every space, so that no transaction of any kind is running.
  EXCLUSIVE,
  /// One at a time, as a [SteppedJob]. Inside a transaction it takes them all.
  STEPS,
  /// Whichever it turns out to need. It runs on a thread of its own, and so may take long.
  DYNAMIC,
  /// Those that its handler takes, which may have it [offered again][Call#offerAgain]. Inside a
  /// transaction it is [#DYNAMIC].
  OWN,
  /// Those of the client's queued commands and watched keys.
  QUEUED
}
