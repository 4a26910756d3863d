package io.santoku.memcached.request;

import java.util.Map;

/// An answer to `stats`.
public sealed interface Report {
  /// Names and values, in order.
  record Figures(Map<String, Object> byName) implements Report {}

  /// Lines that each end in CRLF.
  record Listing(String lines) implements Report {}

  /// Something has been done, which the text protocol says in one word.
  record Acknowledgement(String word) implements Report {}
}
