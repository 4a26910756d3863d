package io.santoku.memcached.request;

/// The bits that qualify a [Request].
public final class Option {
  /// `noreply`, the flag `q` or a quiet opcode. Each protocol leaves different replies out.
  public static final int QUIET = 1;

  public static final int WANTS_VALUE = 1 << 1;

  /// A version costs memory, so none is issued without this.
  public static final int WANTS_VERSION = 1 << 2;

  /// The time to live, and the history of use.
  public static final int WANTS_DETAILS = 1 << 3;

  /// The item must have the request's version.
  public static final int COMPARES = 1 << 4;

  /// The item gets the request's expiry, though the operation would not give it one by itself.
  public static final int TOUCHES = 1 << 5;

  /// A missing item is created.
  public static final int CREATES = 1 << 6;

  /// The item is marked stale, where it would have been deleted or its version found too old.
  public static final int INVALIDATES = 1 << 7;

  /// The client may be told that it is the one to fetch a fresh value.
  public static final int MAY_WIN = 1 << 8;

  /// It is told so if the item is about to expire.
  public static final int REFRESHES_EARLY = 1 << 9;

  /// The read does not count as a use.
  public static final int LEAVES_NO_TRACE = 1 << 10;

  /// Meta flags apply in order, so these two may be about the expiry that [#TOUCHES] replaces.
  public static final int SHOWS_FORMER_EXPIRY = 1 << 11;

  public static final int REFRESHES_BY_FORMER_EXPIRY = 1 << 12;

  /// Some of the meta flags are answered in the reply.
  public static final int RETURNS_FLAGS = 1 << 13;

  /// The request failed in a way that ends the connection.
  public static final int CLOSES = 1 << 14;

  private Option() {}
}
