package io.santoku.memcached.request;

/// What the server tells the door. Any thread may ask.
public interface Host {
  /// Santoku's own.
  String version();

  int port();

  /// The one that holds the items. It never changes.
  int database();

  int maxItemBytes();

  boolean allowsFlush();
}
