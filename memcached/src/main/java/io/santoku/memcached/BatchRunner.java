package io.santoku.memcached;

import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Parser;
import org.jspecify.annotations.Nullable;

/// Deals with a [MemcachedSession]'s requests: runs them here, or sends them to their shards.
interface BatchRunner {
  Parser parserFor(long firstInput);

  /// Takes one batch of a client's requests, and returns how many bytes they took.
  int serve(MemcachedSession session, Parser parser, long input, int length);

  /// See `Session.expect`.
  default void expect(Parser parser, @Nullable KeyList openKeys, long input, int length) {}

  /// One of its sessions has ended.
  default void sessionClosed() {}
}
