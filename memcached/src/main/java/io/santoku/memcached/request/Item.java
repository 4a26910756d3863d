package io.santoku.memcached.request;

import io.santoku.engine.memory.Slice;

/// What a request that is [done][Outcome#DONE] has learnt of its item. It is reused, filled in only
/// as far as the request wants, and good until the transaction ends.
public final class Item {
  public static final long NEVER_EXPIRES = -1;

  public final Slice value = new Slice();
  public int clientFlags;
  public long version;

  /// Unsigned, after an increment or a decrement.
  public long number;

  public boolean isNewCounter;

  /// Lines that each end in CRLF, for [Operation#LIST_ITEMS].
  public String listing = "";

  // Option.WANTS_DETAILS. The history is from before this request.
  public long secondsToLive;
  public long idleSeconds;
  public boolean wasFetched;
  public long footprintBytes;

  // Option.MAY_WIN
  public boolean isStale;
  public boolean wasWonByAnother;
  public boolean isWon;
}
