package io.santoku.network;

import java.time.Duration;

/// How much unsent output a class of clients may have.
///
/// @param hardBytes beyond which the client is dropped; zero for the built-in ceiling
/// @param softBytes the same, if it lasts for `softTime`; zero for none
public record OutputLimit(long hardBytes, long softBytes, Duration softTime) {
  private static final long PAUSE_BYTES = 8 << 20;
  private static final long CEILING_BYTES = 2L << 30;

  public long dropAtBytes() {
    return hardBytes == 0 ? CEILING_BYTES : hardBytes;
  }

  /// With more than this unsent, a client's requests wait. An operator who sets a limit has asked
  /// for clients that reach it to be dropped, so the pause must not come first.
  long pauseAtBytes() {
    return Math.max(PAUSE_BYTES, Math.max(hardBytes, softBytes));
  }
}
