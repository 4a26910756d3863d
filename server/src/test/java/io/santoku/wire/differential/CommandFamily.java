package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Optional;

/// Related commands: how to make random ones, and where Redis's own replies to them may vary.
interface CommandFamily {
  /// One command, or a few that belong together. The first may yet be cut short or be given a
  /// surplus word. However it ends up, its effect must not depend on timing or chance.
  List<Command> generate(Dice dice);

  /// Whether two replies that differ are nevertheless both right.
  default boolean tolerates(Command command, Resp expected, Resp actual) {
    return false;
  }

  /// Carries on an exchange that takes several round trips, and returns what to compare instead of
  /// its first reply. Not called within a pipeline.
  default Resp followUp(Command command, Resp reply, RespClient client) {
    return reply;
  }

  /// The command that reads a whole value, if the type is this family's.
  default Optional<Command> readValue(String type, String key) {
    return Optional.empty();
  }
}
