package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Optional;

/// Related commands: how to make random ones, and where Redis's own replies to them may vary.
interface CommandFamily {
  /// One command, or a few that belong together. The first may yet be cut short or be given a
  /// surplus word. However it ends up, its effect must not depend on timing or chance.
  List<Command> generate(Dice dice);

  /// How often sequences dwell on this family, against the others' weights.
  default int weight() {
    return 4;
  }

  /// Families of the same kind, such as `hash`, share their keys.
  default String keyKind() {
    return isGeneral() ? Dice.ANY_KIND : Families.nameOf(this);
  }

  /// Whether its commands bear on every type, and so belong in every sequence.
  default boolean isGeneral() {
    return false;
  }

  /// The peer whose replies are right.
  default String reference() {
    return RealRedis.REFERENCE;
  }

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

  /// Commands that read whatever [#readValue] does not show, such as the deadlines of fields.
  default List<Command> readDetails(String type, String key) {
    return List.of();
  }
}
