package io.santoku.memcached.request;

/// What the start of a `get` line has said about all of its keys. Each key is a [Request] of its
/// own, so a line of any length is neither buffered nor answered in one go.
public record KeyList(int options, long expiry) {}
