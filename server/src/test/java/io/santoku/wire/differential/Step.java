package io.santoku.wire.differential;

import io.santoku.wire.Command;

/// One command of a sequence.
///
/// @param pipelined whether the connection's next command is sent without waiting for this reply
record Step(int connection, Command command, boolean pipelined) {
  @Override
  public String toString() {
    return "client " + connection + ": " + command + (pipelined ? "   (pipelined)" : "");
  }
}
