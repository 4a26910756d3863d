package io.santoku.redis.tracking;

/// The options of `CLIENT TRACKING ON`.
///
/// @param redirectId the client that is told instead, or zero
/// @param skipsOwnWrites whether the client is not told of what it has changed itself
public record TrackingMode(Keys keys, long redirectId, boolean skipsOwnWrites) {
  /// Which keys the client is told about.
  public enum Keys {
    /// Those that it has read.
    READ,
    /// Those that it has read just after `CLIENT CACHING YES`.
    OPT_IN,
    /// Those that it has read, except just after `CLIENT CACHING NO`.
    OPT_OUT,
    /// All that start with one of its prefixes.
    BROADCAST
  }
}
