package io.santoku.tarantool.app;

/// The session on whose behalf code runs.
///
/// @param peer its remote address, as `host:port`
public record Caller(long sessionId, int userId, String peer) {}
