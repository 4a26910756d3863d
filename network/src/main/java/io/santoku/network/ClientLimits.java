package io.santoku.network;

import java.time.Duration;

/// What a client may take. The server may replace its limits at any time.
///
/// @param idleTimeout zero for none
/// @param stallTimeout how long a client with unsent replies may neither read nor send
/// @param keepAlive the idle time before TCP probes a new connection's peer; zero for never
/// @param maxInputBytes of requests received but not yet run
/// @param subscriberOutput takes the place of `output` for a client that waits for pushes
public record ClientLimits(
    int maxClients,
    boolean protectedMode,
    Duration idleTimeout,
    Duration stallTimeout,
    Duration keepAlive,
    long maxInputBytes,
    OutputLimit output,
    OutputLimit subscriberOutput) {}
