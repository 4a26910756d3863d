package io.santoku.network;

/// One protocol. It parses, names keys, calls the engine and formats replies.
public interface Door {
  /// Why a client is turned away.
  enum Refusal {
    TOO_MANY_CLIENTS,
    PROTECTED_MODE
  }

  /// Called on the connection's event loop.
  Session open(Connection connection);

  /// What to tell a client before its connection is closed.
  byte[] explain(Refusal refusal);
}
