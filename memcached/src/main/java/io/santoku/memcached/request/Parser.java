package io.santoku.memcached.request;

import org.jspecify.annotations.Nullable;

/// Reads one protocol's requests. Each thread has its own, and it remembers no connection.
public interface Parser {
  int INCOMPLETE = 0;

  /// Fills in the request that starts at `start`, and returns how many bytes it takes, or
  /// [#INCOMPLETE]. Bad input makes a request that has a failure.
  ///
  /// @param openKeys the list that the input is in the middle of, if any
  int parse(long start, long end, @Nullable KeyList openKeys, int maxValueBytes, Request request);

  /// Turns the request of a client that owes a password into a login, or else into a refusal.
  void demandLogin(Request request);

  /// Reads the data of a login, or throws a [Rejection].
  Login readLogin(Request request);
}
