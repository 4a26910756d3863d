package io.santoku.network;

import java.time.Duration;

/// What a client may take. The server may replace its limits at any time.
///
/// @param idleTimeout zero for none
/// @param stallTimeout how long a client with unsent replies may neither read nor send
/// @param keepAlive the idle time before TCP probes a new connection's peer; zero for never
/// @param maxInputBytes of requests received but not yet run
/// @param hardOutputBytes of unsent replies, beyond which the client is dropped; zero for the
///   built-in ceiling
/// @param softOutputBytes the same, if it lasts for `softOutputTime`; zero for none
public record ClientLimits(
    int maxClients,
    boolean protectedMode,
    Duration idleTimeout,
    Duration stallTimeout,
    Duration keepAlive,
    long maxInputBytes,
    long hardOutputBytes,
    long softOutputBytes,
    Duration softOutputTime) {

  private static final long PAUSE_BYTES = 8 << 20;
  private static final long OUTPUT_CEILING_BYTES = 2L << 30;

  long dropAtBytes() {
    return hardOutputBytes == 0 ? OUTPUT_CEILING_BYTES : hardOutputBytes;
  }

  /// With more than this unsent, a client's requests wait. An operator who sets a limit has asked
  /// for clients that reach it to be dropped, so the pause must not come first.
  long pauseAtBytes() {
    return Math.max(PAUSE_BYTES, Math.max(hardOutputBytes, softOutputBytes));
  }
}
