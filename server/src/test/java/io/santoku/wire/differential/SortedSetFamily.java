package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Commands on one sorted set at a time, and the pops.
final class SortedSetFamily implements CommandFamily {
  static final String KIND = "sortedset";

  @Override
  public int weight() {
    return 6;
  }

  @Override
  public List<Command> generate(Dice dice) {
    return switch (dice.between(0, 39)) {
      case 0 -> blocking(dice);
      case 1, 2, 3 -> byName(dice);
      default -> List.of(single(dice, dice.key()));
    };
  }

  @Override
  public Optional<Command> readValue(String type, String key) {
    return type.equals("zset")
        ? Optional.of(Command.of("ZRANGE", key, 0, -1, "WITHSCORES"))
        : Optional.empty();
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return switch (command.name()) {
      case "ZRANDMEMBER" -> shapeOf(expected).equals(shapeOf(actual));
      case "ZSCAN" -> Unordered.isScanStep(expected) && Unordered.isScanStep(actual);
      // Redis keeps a score of -0 in a large set, and not in a small one.
      default ->
          command.name().matches("B?Z.*") && unsignedZeros(expected).equals(unsignedZeros(actual));
    };
  }

  /// Runs a scan to its end. Its scores are compared as numbers, as their text depends on the form
  /// of the set.
  @Override
  public Resp followUp(Command command, Resp reply, RespClient client) {
    return command.name().equals("ZSCAN")
        ? Unordered.finishScan(command, reply, client, 2, SortedSetFamily::withPlainScores)
        : reply;
  }

  static String member(Dice dice) {
    return switch (dice.between(0, 19)) {
      case 0 -> dice.value();
      case 1 -> "m".repeat(dice.oneIn(2) ? dice.between(36, 41) : dice.between(62, 65));
      case 2, 3 -> Integer.toString(dice.between(0, 300));
      default -> dice.text("ab1", dice.between(1, 2));
    };
  }

  static String score(Dice dice) {
    return switch (dice.between(0, 39)) {
      case 0 -> dice.oneOf("nan", "", " 1", "1 ", "1e999", "x", "--1", "1\0", "CH");
      case 1, 2, 3 ->
          dice.oneOf("inf", "-inf", "+Infinity", "-0", "1e308", "-1e308", "5e-324", "0x10", "1e17");
      case 4, 5, 6, 7, 8, 9 ->
          dice.between(-5, 5) + "." + dice.text("0123456789", dice.between(1, 3));
      default -> Integer.toString(dice.between(-5, 5));
    };
  }

  private static Command single(Dice dice, String key) {
    return switch (dice.between(0, 27)) {
      case 0 ->
          Command.of(
              "ZADD",
              key,
              dice.several(
                  100, 300, () -> List.of(dice.between(-50, 50) / 10.0, dice.between(0, 300))));
      case 1, 2, 3, 4 ->
          Command.of(
              "ZADD",
              key,
              dice.keywords(3, "NX", "XX", "GT", "LT", "CH", "CH", "INCR"),
              pairs(dice, dice.between(1, 2)));
      case 5 -> Command.of("ZINCRBY", key, score(dice), member(dice));
      case 6 -> Command.of("ZREM", key, dice.several(1, 3, () -> member(dice)));
      case 7 -> dice.oneIn(2) ? Command.of("ZCARD", key) : Command.of("ZSCORE", key, member(dice));
      case 8 -> Command.of("ZMSCORE", key, dice.several(1, 4, () -> member(dice)));
      case 9, 10 ->
          Command.of(
              dice.oneOf("ZRANK", "ZREVRANK"), key, member(dice), dice.keywords(1, "WITHSCORE"));
      case 11 ->
          Command.of(
              dice.oneOf("ZCOUNT", "ZCOUNT", "ZREMRANGEBYSCORE"),
              key,
              scoreBound(dice),
              scoreBound(dice));
      case 12 -> Command.of("ZREMRANGEBYRANK", key, rank(dice), rank(dice));
      case 13, 14 ->
          Command.of(
              dice.oneIn(3) ? List.of("ZREVRANGE") : general(dice),
              key,
              rank(dice),
              rank(dice),
              options(dice, "REV"));
      case 15, 16 ->
          Command.of(
              general(dice),
              key,
              scoreBound(dice),
              scoreBound(dice),
              dice.keyword("BYSCORE"),
              options(dice, "REV", "REV", "REV", "BYSCORE", "BYLEX"));
      case 17, 18 ->
          Command.of(
              dice.oneOf("ZRANGEBYSCORE", "ZREVRANGEBYSCORE"),
              key,
              scoreBound(dice),
              scoreBound(dice),
              options(dice, "WITHSCORES", "REV"));
      case 19 ->
          Command.of(dice.oneOf("ZPOPMIN", "ZPOPMAX"), key, dice.several(0, 1, dice::integer));
      case 20 -> Command.of("ZMPOP", multiPop(dice));
      case 21 ->
          Command.of(
              "ZRANDMEMBER",
              key,
              dice.several(0, 1, () -> List.of(sampleSize(dice), dice.keywords(1, "WITHSCORES"))));
      case 22 -> Unordered.scan(dice, "ZSCAN", key);
      default -> Command.of("ZADD", key, pairs(dice, 6));
    };
  }

  /// A range of names has a meaning only among equal scores, so the set is made for it. The first
  /// command is there to be cut short.
  private static List<Command> byName(Dice dice) {
    String key = dice.key();
    var commands = new ArrayList<>(List.of(Command.of("ZCARD", key), Command.of("DEL", key)));
    int score = dice.between(-1, 1);
    commands.add(
        Command.of(
            "ZADD",
            key,
            dice.several(1, dice.oneIn(4) ? 900 : 12, () -> List.of(score, member(dice)))));
    commands.addAll(
        dice.several(
            1, 6, () -> rangeOfNames(dice, List.of(key, nameBound(dice), nameBound(dice)))));
    return commands;
  }

  private static Command rangeOfNames(Dice dice, List<String> range) {
    return switch (dice.between(0, 2)) {
      case 0 -> Command.of(dice.oneOf("ZLEXCOUNT", "ZREMRANGEBYLEX"), range);
      case 1 -> Command.of(general(dice), range, dice.keyword("BYLEX"), options(dice, "REV"));
      default ->
          Command.of(dice.oneOf("ZRANGEBYLEX", "ZREVRANGEBYLEX"), range, options(dice, "BYLEX"));
    };
  }

  /// Not first, since cut short it might take a key for a long timeout.
  private static List<Command> blocking(Dice dice) {
    String timeout = dice.oneIn(5) ? dice.oneOf("-1", "x", "", "1e30") : "0.001";
    return List.of(
        Command.of("ZCARD", dice.key()),
        dice.oneIn(2)
            ? Command.of(dice.oneOf("BZPOPMIN", "BZPOPMAX"), dice.keys(), timeout)
            : Command.of("BZMPOP", timeout, multiPop(dice)));
  }

  private static List<?> multiPop(Dice dice) {
    List<String> keys = dice.keys();
    return List.of(
        dice.oneIn(10) ? dice.integer() : keys.size(),
        keys,
        dice.oneIn(20) ? "LEFT" : dice.keyword("MIN", "MAX"),
        dice.several(
            0, dice.oneIn(8) ? 2 : 1, () -> List.of(dice.keyword("COUNT"), dice.integer())));
  }

  private static List<?> pairs(Dice dice, int most) {
    return dice.several(1, most, () -> List.of(score(dice), member(dice)));
  }

  private static List<String> general(Dice dice) {
    return dice.oneIn(3) ? List.of("ZRANGESTORE", dice.key()) : List.of("ZRANGE");
  }

  private static List<?> options(Dice dice, String... others) {
    return dice.several(
        0,
        2,
        () ->
            switch (dice.between(0, 2)) {
              case 0 -> List.of(dice.keyword("LIMIT"), limit(dice), limit(dice));
              case 1 -> List.of(dice.keyword("WITHSCORES"));
              default -> List.of(dice.keyword(others));
            });
  }

  private static String limit(Dice dice) {
    return dice.oneIn(8) ? dice.integer() : Integer.toString(dice.between(-1, 4));
  }

  private static String rank(Dice dice) {
    return dice.oneIn(3) ? dice.oneOf("0", "-1", "100", "-100") : dice.integer();
  }

  private static String scoreBound(Dice dice) {
    return dice.oneOf("", "", "(") + (dice.oneIn(3) ? dice.oneOf("-inf", "+inf") : score(dice));
  }

  private static String nameBound(Dice dice) {
    return switch (dice.between(0, 15)) {
      case 0 -> dice.oneOf("", "a", "-a", "+\0", "[", "(");
      case 1, 2, 3, 4 -> dice.oneOf("-", "+");
      default -> dice.oneOf("[", "(") + member(dice);
    };
  }

  private static String sampleSize(Dice dice) {
    return dice.oneIn(6)
        ? dice.oneOf("x", "9223372036854775807", "-9223372036854775808")
        : Integer.toString(dice.between(-9, 20));
  }

  private static List<Resp> withPlainScores(List<Resp> scanned) {
    var plain = new ArrayList<>(scanned);
    for (int i = 1; i < plain.size(); i += 2) {
      double score = Double.parseDouble(plain.get(i).text().replace("inf", "Infinity"));
      plain.set(i, Resp.bulk(Double.toString(score + 0.0)));
    }
    return plain;
  }

  private static List<String> shapeOf(Resp reply) {
    boolean isChosen = reply.payload() != null || reply.type() == ',';
    return Stream.concat(
            Stream.of(reply.type() + (isChosen ? "" : reply.header())),
            reply.elements().stream().flatMap(element -> shapeOf(element).stream()))
        .toList();
  }

  private static String unsignedZeros(Resp reply) {
    return reply.wire().replace("$2\r\n-0\r\n", "$1\r\n0\r\n").replace(",-0\r\n", ",0\r\n");
  }
}
