package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The entries and counters of streams.
final class StreamFamily implements CommandFamily {
  private static final Set<String> NODE_COUNTS = Set.of("radix-tree-keys", "radix-tree-nodes");

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    return switch (dice.between(0, 23)) {
      case 0 -> fill(dice, key);
      case 1 -> approximateTrims(dice, key);
      default -> List.of(single(dice, key));
    };
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("stream")
        ? Optional.of(Command.of("XINFO", "STREAM", key, "FULL", "COUNT", 0))
        : Optional.empty();
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return command.name().equals("XINFO")
        && StreamTimes.areAlike(withoutNodeCounts(expected), withoutNodeCounts(actual));
  }

  static List<Command> fill(Dice dice, String key) {
    var commands = new ArrayList<Command>();
    int most = dice.oneIn(20) ? 60 : 6;
    for (int millis = 1; millis <= 3; millis++) {
      for (int left = dice.between(1, most); left > 0; left--) {
        commands.add(Command.of("XADD", key, millis + "-*", fields(dice)));
      }
    }
    return commands;
  }

  static List<String> references(Dice dice) {
    return dice.keywords(dice.oneIn(10) ? 2 : 1, "KEEPREF", "DELREF", "ACKED", "ACKED");
  }

  /// The policy, and `IDS` with what follows it, in either order.
  static List<Object> deletion(Dice dice) {
    List<String> ids = StreamIds.several(dice);
    List<Object> listed =
        List.of(dice.keyword("IDS"), dice.oneIn(15) ? dice.integer() : ids.size(), ids);
    return dice.oneIn(5) ? List.of(listed, references(dice)) : List.of(references(dice), listed);
  }

  static List<String> count(Dice dice) {
    return dice.oneIn(2) ? List.of() : List.of(dice.keyword("COUNT"), smallNumber(dice));
  }

  static String smallNumber(Dice dice) {
    return dice.oneIn(6) ? dice.integer() : Integer.toString(dice.between(1, 5));
  }

  /// A wait that is over at once, or is refused.
  static List<String> block(Dice dice) {
    return dice.oneIn(10)
        ? List.of(dice.keyword("BLOCK"), dice.oneOf("1", "-1", "0.5"))
        : List.of();
  }

  private static Command single(Dice dice, String key) {
    return switch (dice.between(0, 17)) {
      case 0 -> Command.of("XLEN", key);
      case 1, 2 ->
          Command.of(
              "XRANGE", key, StreamIds.bound(dice, "-"), StreamIds.bound(dice, "+"), count(dice));
      case 3 ->
          Command.of(
              "XREVRANGE",
              key,
              StreamIds.bound(dice, "+"),
              StreamIds.bound(dice, "-"),
              count(dice));
      case 4, 5 -> read(dice);
      case 6 -> Command.of("XDEL", key, StreamIds.several(dice));
      case 7, 8 -> Command.of("XDELEX", key, deletion(dice));
      case 9, 10 -> Command.of("XTRIM", key, exactTrim(dice), references(dice));
      case 11 -> setId(dice, key);
      case 12 ->
          Command.of(
              "XINFO",
              dice.keyword("STREAM"),
              key,
              dice.oneIn(2) ? List.of() : List.of(dice.keyword("FULL"), count(dice)));
      default ->
          Command.of(
              "XADD",
              key,
              dice.oneIn(8) ? List.of(dice.keyword("NOMKSTREAM")) : List.of(),
              dice.oneIn(4) ? List.of(references(dice), exactTrim(dice)) : List.of(),
              StreamIds.next(dice),
              fields(dice));
    };
  }

  private static List<List<String>> fields(Dice dice) {
    return dice.oneIn(3)
        ? dice.several(1, 4, () -> List.of(dice.oneIn(3) ? dice.value() : "f", dice.value()))
        : List.of(List.of("f", dice.value()), List.of("g", dice.integer()));
  }

  private static Command read(Dice dice) {
    List<String> keys = dice.several(1, 3, dice::key);
    return Command.of(
        "XREAD",
        count(dice),
        block(dice),
        dice.oneIn(20) ? dice.from(List.of("NOACK", List.of("GROUP", "g", "c"))) : List.of(),
        dice.keyword("STREAMS"),
        keys,
        keys.stream()
            .map(_ -> dice.oneIn(3) ? dice.oneOf("$", "+", "+", "0", ">") : StreamIds.any(dice))
            .toList());
  }

  private static Command setId(Dice dice, String key) {
    return Command.of(
        "XSETID",
        key,
        StreamIds.any(dice),
        dice.oneIn(2) ? List.of() : List.of(dice.keyword("ENTRIESADDED"), entriesAdded(dice)),
        dice.oneIn(2) ? List.of() : List.of(dice.keyword("MAXDELETEDID"), StreamIds.any(dice)));
  }

  private static String entriesAdded(Dice dice) {
    return dice.oneIn(8) ? dice.malformedInteger() : Integer.toString(dice.between(-1, 40));
  }

  private static List<Object> exactTrim(Dice dice) {
    boolean isByLength = dice.oneIn(2);
    return List.of(
        dice.keyword(isByLength ? "MAXLEN" : "MINID"),
        dice.oneIn(3) ? List.of("=") : List.of(),
        isByLength ? dice.integer() : StreamIds.any(dice),
        dice.oneIn(20) ? List.of(dice.keyword("LIMIT", "MAXLEN"), dice.integer()) : List.of());
  }

  /// On a new stream of short entries, for only there are the nodes sure to be the same.
  private static List<Command> approximateTrims(Dice dice, String key) {
    int length = dice.oneIn(10) ? 230 : dice.between(1, 20);
    var commands = new ArrayList<>(List.of(Command.of("XLEN", key), Command.of("DEL", key)));
    for (int i = 1; i <= length; i++) {
      commands.add(Command.of("XADD", key, "1-" + i, "f", i));
    }
    commands.add(Command.of("XADD", key, approximateTrim(dice, length), "2-0", "f", "v"));
    commands.add(
        Command.of("XTRIM", key, approximateTrim(dice, length), dice.oneOf("KEEPREF", "DELREF")));
    return commands;
  }

  private static List<Object> approximateTrim(Dice dice, int length) {
    int threshold = dice.between(0, length);
    return List.of(
        dice.oneIn(2) ? List.of("MAXLEN", "~", threshold) : List.of("MINID", "~", "1-" + threshold),
        dice.oneIn(2) ? List.of() : List.of("LIMIT", dice.between(-1, length)));
  }

  static Resp withoutNodeCounts(Resp reply) {
    var elements = new ArrayList<>(reply.elements());
    for (int i = 0; i + 1 < elements.size(); i += 2) {
      if (NODE_COUNTS.contains(String.valueOf(elements.get(i).payload()))) {
        elements.set(i + 1, Resp.integer(0));
      }
    }
    return reply.withElements(elements);
  }
}
