package io.santoku.memcached.request;

import io.santoku.network.ReplyBuffer;

/// Writes one protocol's replies, and leaves out those that a quiet request does not want.
public interface Replies {
  /// The version of Memcached whose behaviour clients may count on.
  String MEMCACHED_VERSION = "1.6.18";

  void answer(Request request, Outcome outcome, Item item, ReplyBuffer out);

  void fail(Request request, Failure failure, ReplyBuffer out);

  void report(Request request, Report report, ReplyBuffer out);
}
