package io.santoku.wire.linearizability;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.List;

/// What must take effect at a single instant: one command, or several between `MULTI` and `EXEC`.
record Call(int database, List<Command> commands) {
  boolean isTransaction() {
    return commands.size() > 1;
  }

  /// What to send. The reply to the last request is the call's reply.
  List<List<String>> requests() {
    var requests = new ArrayList<>(commands.stream().map(Command::words).toList());
    if (isTransaction()) {
      requests.addFirst(List.of("MULTI"));
      requests.addLast(List.of("EXEC"));
    }
    return requests;
  }
}
