package io.santoku.tarantool;

import io.santoku.engine.space.Schema;
import io.santoku.tarantool.access.Rights;
import io.santoku.engine.tuple.ErrorCode;

/// Answers one client's EXECUTE and PREPARE in a cluster, for its [Router].
final class RoutedStatements {
  /// Whether the request is its own. If not, the home store's SQL has it.
  boolean takes(Request request) {
    return true;
  }

  /// Returns false if it has parked the connection.
  boolean answer(Request request, Schema schema, Rights rights) {
    throw ErrorCode.UNSUPPORTED.with("A cluster", "SQL on the Tarantool port");
  }
}
