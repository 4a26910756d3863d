package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.List;

/// Consumer groups. An entry has been idle for a moment or for hours, so no threshold is close.
final class ConsumerGroupFamily implements CommandFamily {
  private static final String HOUR_MILLIS = "3600000";
  private static final String DAY_MILLIS = "86400000";

  private final StreamFamily entries = new StreamFamily();

  @Override
  public String keyKind() {
    return entries.keyKind();
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    String group = group(dice);
    return switch (dice.between(0, 11)) {
      case 0 -> prepare(dice, key, group);
      case 1, 2 -> entries.generate(dice);
      default -> List.of(single(dice, key, group));
    };
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return command.name().equals("XPENDING") && StreamTimes.areAlike(expected, actual);
  }

  private static List<Command> prepare(Dice dice, String key, String group) {
    var commands = new ArrayList<>(StreamFamily.fill(dice, key));
    commands.add(Command.of("XGROUP", "CREATE", key, group, 0));
    commands.add(
        Command.of(
            "XREADGROUP",
            List.of("GROUP", group, consumer(dice)),
            StreamFamily.count(dice),
            List.of("STREAMS", key, ">")));
    return commands;
  }

  private static Command single(Dice dice, String key, String group) {
    return switch (dice.between(0, 17)) {
      case 0, 1, 2 -> manage(dice, key, group);
      case 3, 4 -> Command.of("XACK", key, group, StreamIds.several(dice));
      case 5 -> Command.of("XACKDEL", key, group, StreamFamily.deletion(dice));
      case 6 -> Command.of("XPENDING", key, group);
      case 7, 8 -> listPending(dice, key, group);
      case 9, 10 ->
          Command.of(
              "XCLAIM",
              List.of(key, group, consumer(dice), minIdle(dice)),
              StreamIds.several(dice),
              dice.several(0, 3, () -> claimOption(dice)));
      case 11 ->
          Command.of(
              "XAUTOCLAIM",
              List.of(key, group, consumer(dice), minIdle(dice), StreamIds.bound(dice, "-")),
              dice.oneIn(2) ? List.of() : List.of("COUNT", dice.oneOf("1", "2", "5", "0", "x")),
              dice.keywords(1, "JUSTID"));
      case 12 -> Command.of("XINFO", dice.keyword("CONSUMERS"), key, group);
      case 13, 14 -> Command.of("XINFO", dice.keyword("GROUPS"), key);
      default -> read(dice, group);
    };
  }

  private static Command manage(Dice dice, String key, String group) {
    String id = dice.oneIn(2) ? dice.oneOf("$", "0") : StreamIds.any(dice);
    List<String> entriesRead =
        dice.oneIn(3) ? List.of(dice.keyword("ENTRIESREAD"), dice.integer()) : List.of();
    return Command.of(
        "XGROUP",
        switch (dice.between(0, 7)) {
          case 0 -> List.of(dice.keyword("DESTROY"), key, group);
          case 1 -> List.of(dice.keyword("CREATECONSUMER"), key, group, consumer(dice));
          case 2 -> List.of(dice.keyword("DELCONSUMER"), key, group, consumer(dice));
          case 3, 4, 5 -> List.of(dice.keyword("SETID"), key, group, id, entriesRead);
          default ->
              List.of(
                  dice.keyword("CREATE"),
                  key,
                  group,
                  id,
                  dice.keywords(2, "MKSTREAM"),
                  entriesRead);
        });
  }

  private static Command read(Dice dice, String group) {
    List<String> keys = dice.several(1, dice.oneIn(3) ? 3 : 1, dice::key);
    return Command.of(
        "XREADGROUP",
        dice.oneIn(30) ? List.of() : List.of(dice.keyword("GROUP"), group, consumer(dice)),
        StreamFamily.count(dice),
        StreamFamily.block(dice),
        dice.oneIn(6) ? List.of(dice.keyword("NOACK")) : List.of(),
        dice.keyword("STREAMS"),
        keys,
        keys.stream()
            .map(_ -> dice.oneIn(3) ? dice.oneOf("0", "0", "$", StreamIds.any(dice)) : ">")
            .toList());
  }

  private static Command listPending(Dice dice, String key, String group) {
    return Command.of(
        "XPENDING",
        List.of(key, group),
        dice.oneIn(3) ? List.of(dice.keyword("IDLE"), minIdle(dice)) : List.of(),
        StreamIds.bound(dice, "-"),
        StreamIds.bound(dice, "+"),
        StreamFamily.smallNumber(dice),
        dice.oneIn(2) ? List.of(consumer(dice)) : List.of());
  }

  private static List<String> claimOption(Dice dice) {
    return switch (dice.between(0, 5)) {
      case 0 -> List.of(dice.keyword("IDLE"), dice.oneOf(DAY_MILLIS, DAY_MILLIS, "-5", "x"));
      case 1 -> List.of(dice.keyword("TIME"), dice.oneOf("1000", "-1", "7258118400000", "x"));
      case 2 -> List.of(dice.keyword("RETRYCOUNT"), dice.oneOf("0", "7", "-1", "x"));
      case 3 -> List.of(dice.keyword("LASTID"), StreamIds.any(dice));
      case 4 -> List.of(dice.keyword("FORCE"));
      default -> List.of(dice.keyword("JUSTID"));
    };
  }

  private static String minIdle(Dice dice) {
    return dice.oneIn(15) ? dice.oneOf("-1", "x") : dice.oneOf("0", "0", HOUR_MILLIS);
  }

  private static String group(Dice dice) {
    return dice.oneIn(8)
        ? dice.oneOf("", "streams", "\u00ff\0", "g".repeat(300))
        : dice.oneOf("g", "g", "h");
  }

  private static String consumer(Dice dice) {
    return dice.oneIn(8) ? dice.oneOf("", "\u00ff\0", "c".repeat(300)) : dice.oneOf("ann", "bob");
  }
}
