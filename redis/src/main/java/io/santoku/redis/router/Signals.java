package io.santoku.redis.router;

/// What the two ends of a forwarded session say beside RESP. No request or reply starts with any of
/// these bytes, so neither a client nor its script can forge one.
public final class Signals {
  /// Before the requests: forget the watched keys.
  public static final byte UNWATCH = 'u';

  /// Before a further `WATCH`: this session should have had the first.
  public static final byte WATCH_MORE = 'w';

  /// Before a transaction's commands, in the place of a `MULTI`, which could be refused.
  public static final byte MULTI = 'M';

  /// As [#MULTI], for a transaction that must fail unless this session has had every `WATCH`.
  public static final byte MULTI_WATCHED = 'W';

  /// A line in the place of a reply: this node does not lead the shard, and has not run it.
  public static final byte NOT_HERE = '?';

  private Signals() {}
}
