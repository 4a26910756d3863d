package io.santoku.redis.command;

/// How several shards' replies to one command become one. An error from any of them prevails.
public enum Merge {
  /// Integers, added up.
  SUM,
  /// The least of some integers.
  LEAST,
  /// A status that is the same for all, or `OK` if there is no shard to ask.
  STATUS,
  /// Any one of the strings that are not nil.
  ANY,
  /// Arrays, one after another.
  JOINED,
  /// Arrays with a string or nil for each key, in the order of the request's keys.
  BY_KEY
}
