package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// `EVAL`, and the way there and back between replies and Lua's values.
final class ScriptFamily implements CommandFamily {
  private static final List<String> NUMBERS =
      List.of("0", "-1", "2.9", "-2.9", "1e15", "2^53", "1e19", "1e-7", "0.1", "1/3", "3000*1000");
  private static final List<String> PLAIN_VALUES =
      List.of(
          "nil",
          "true",
          "false",
          "'text'",
          "KEYS[1]",
          "ARGV",
          "#ARGV",
          "{ok='a\\nb'}",
          "{err='MINE x'}",
          "redis.error_reply('one')",
          "redis.status_reply(1)",
          "{big_number='12'}",
          "{verbatim_string={format='md',string='x'}}",
          "redis.sha1hex(ARGV[1])",
          "function() end");
  private static final List<String> CALLS =
      List.of(
          "'GET', KEYS[1]",
          "'SET', KEYS[1], ARGV[1]",
          "'INCRBYFLOAT', KEYS[1], #",
          "'INCRBY', KEYS[1], #",
          "'RPUSH', KEYS[1], #, unpack(ARGV)",
          "'LRANGE', KEYS[1], 0, -1",
          "'BLPOP', KEYS[1], 0",
          "'ZINCRBY', KEYS[1], #, 'm'",
          "'ZRANGE', KEYS[1], 0, -1, 'WITHSCORES'",
          "'MGET', KEYS[1], 'undeclared'",
          "'DEL', KEYS[1]",
          "'TYPE', KEYS[1]",
          "'ECHO', #",
          "'SELECT', #",
          "'GET'",
          "'MULTI'",
          "'NOSUCH'",
          "'GET', {}");

  @Override
  public String keyKind() {
    return Dice.ANY_KIND;
  }

  @Override
  public List<Command> generate(Dice dice) {
    String script =
        dice.oneOf("", "", "", "#!lua\n", "#!lua flags=no-writes\n", "#!lua flags=nosuch\n")
            + dice.oneOf("", "", "redis.setresp(3) ")
            + ("local first = " + value(dice, 0) + "\n")
            + dice.oneOf(
                "return first",
                "return {first, " + value(dice, 0) + "}",
                "error('raised')",
                "return undefined");
    return List.of(
        Command.of(
            dice.oneIn(6) ? "EVAL_RO" : "EVAL",
            script,
            dice.oneIn(12) ? dice.oneOf("-1", "9", "x") : 1,
            dice.key(),
            dice.several(1, 2, dice::value)));
  }

  private static String value(Dice dice, int depth) {
    return switch (dice.between(0, depth < 2 ? 9 : 5)) {
      case 0 -> dice.from(NUMBERS);
      case 1 -> dice.from(PLAIN_VALUES);
      case 2 -> "{double=" + dice.from(NUMBERS) + "}";
      case 3, 4, 5 ->
          dice.oneOf("redis.call(", "redis.pcall(")
              + dice.from(CALLS).replace("#", dice.from(NUMBERS))
              + ")";
      case 6 -> "{map={k=" + value(dice, depth + 1) + "}}";
      case 7 -> "{set={m=" + value(dice, depth + 1) + "}}";
      default -> "{" + value(dice, depth + 1) + ", " + value(dice, depth + 1) + "}";
    };
  }
}
