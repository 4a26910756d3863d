package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.List;

/// Commands about the connection itself, and commands that do not exist.
final class ConnectionFamily implements CommandFamily {
  /// The fields of `HELLO`'s reply whose values tell one server or connection from another.
  private static final List<Resp> IDENTITY_FIELDS =
      List.of(Resp.bulk("version"), Resp.bulk("id"), Resp.bulk("modules"));

  @Override
  public int weight() {
    return 1;
  }

  @Override
  public boolean isGeneral() {
    return true;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return List.of(
        switch (dice.between(0, 8)) {
          case 0 -> Command.of("PING", dice.several(0, 1, dice::value));
          case 1 -> Command.of("ECHO", dice.value());
          case 2 -> Command.of("RESET");
          case 3 -> Command.of("CLIENT", dice.keyword("SETNAME"), name(dice));
          case 4 -> Command.of("CLIENT", dice.keyword("GETNAME", "GETNAME", "GETNAME", "NOSUCH"));
          case 5, 6 -> Command.of("HELLO", dice.oneOf("2", "3", "3", "3", "4", "three"));
          case 7 -> Command.of("HELLO", dice.oneOf("2", "3"), dice.keyword("SETNAME"), name(dice));
          default -> Command.of(unknownName(dice), dice.several(0, 3, dice::value));
        });
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return command.name().equals("HELLO") && anonymous(expected).equals(anonymous(actual));
  }

  private static Resp anonymous(Resp greeting) {
    var elements = new ArrayList<>(greeting.elements());
    elements.replaceAll(word -> word.equals(Resp.bulk("valkey")) ? Resp.bulk("redis") : word);
    for (int field = 0; field + 1 < elements.size(); field += 2) {
      if (IDENTITY_FIELDS.contains(elements.get(field))) {
        elements.set(field + 1, Resp.simple("any " + elements.get(field + 1).type()));
      }
    }
    return greeting.withElements(elements);
  }

  private static String name(Dice dice) {
    return dice.oneOf("worker", "worker-2", "!~", "", "two words", "line\n", "caf\u00e9");
  }

  private static String unknownName(Dice dice) {
    return dice.oneOf(
        "NOSUCH", "GE", "GETT", "", "GET ", "GET\0", "a\r\nb", "client|getname", "x".repeat(200));
  }
}
