package io.santoku.memcached.request;

import java.util.Map;

/// An answer to `stats`.
public sealed interface Report {
  /// Memcached's tools find items by their slab class, so all are shown as being in this one.
  int SLAB_CLASS = 1;

  /// Names and values, in order.
  record Figures(Map<String, Object> byName) implements Report {}

  /// Lines that each end in CRLF.
  record Listing(String lines) implements Report {}

  /// Something has been done, which the text protocol says in one word.
  record Acknowledgement(String word) implements Report {}
}
