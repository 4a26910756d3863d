package io.santoku.crash;

import io.santoku.wire.Command;
import java.util.List;
import java.util.stream.Stream;

/// An endless script for one writer, on keys of its own, that says what they hold after each step.
/// To cover another data type, write one and add it to [CrashTest].
interface Workload {
  /// How a missing value shows.
  String NIL = "nil";

  long FAR_FUTURE_MILLIS = 4_000_000_000_000L;

  /// Commands that make one atomic change, and the replies to the inspection after it.
  record Step(List<Command> commands, List<String> shows) {
    static Step of(Command command, Object... shows) {
      return of(List.of(command), shows);
    }

    static Step of(List<Command> commands, Object... shows) {
      return new Step(commands, Stream.of(shows).map(Object::toString).toList());
    }
  }

  /// Every round has as many steps, and goes on from where the one before it ended.
  List<Step> round(long number);

  /// Reads that show all of the keys. They run as one transaction, and replies of `OK` are ignored.
  List<Command> inspection();
}
