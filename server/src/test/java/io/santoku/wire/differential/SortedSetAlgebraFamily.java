package io.santoku.wire.differential;

import static io.santoku.wire.differential.SortedSetFamily.member;
import static io.santoku.wire.differential.SortedSetFamily.score;

import io.santoku.wire.Command;
import java.util.List;

/// Unions, intersections and differences of sorted sets and plain ones.
final class SortedSetAlgebraFamily implements CommandFamily {
  @Override
  public int weight() {
    return 3;
  }

  @Override
  public String keyKind() {
    return SortedSetFamily.KIND;
  }

  @Override
  public List<Command> generate(Dice dice) {
    List<String> keys =
        dice.several(
            1, dice.oneIn(10) ? 24 : 3, () -> dice.oneIn(6) ? dice.key("set") : dice.key());
    List<?> inputs = List.of(dice.oneIn(20) ? dice.integer() : keys.size(), keys);
    List<?> weighted = List.of(inputs, dice.several(0, 2, () -> option(dice, keys.size())));
    List<?> plain = dice.oneIn(10) ? weighted : inputs;
    List<String> withScores = dice.oneIn(4) ? List.of() : List.of(dice.keyword("WITHSCORES"));
    return List.of(
        switch (dice.between(0, 11)) {
          case 0 -> Command.of("SADD", dice.key("set"), dice.several(1, 8, () -> member(dice)));
          case 1, 2, 3 -> Command.of(dice.oneOf("ZUNION", "ZINTER"), weighted, withScores);
          case 4, 5 -> Command.of(dice.oneOf("ZUNIONSTORE", "ZINTERSTORE"), dice.key(), weighted);
          case 6 -> Command.of("ZDIFF", plain, withScores);
          case 7 -> Command.of("ZDIFFSTORE", dice.key(), plain);
          case 8 ->
              Command.of(
                  "ZINTERCARD",
                  plain,
                  dice.several(0, 2, () -> List.of(dice.keyword("LIMIT"), dice.integer())));
          default ->
              Command.of(
                  "ZADD", dice.key(), dice.several(1, 8, () -> List.of(score(dice), member(dice))));
        });
  }

  private static List<?> option(Dice dice, int keyCount) {
    if (dice.oneIn(20)) {
      return List.of(dice.oneOf("WITHSCORES", "WEIGHTS", "AGGREGATE", "LIMIT"));
    }
    return dice.oneIn(2)
        ? List.of(dice.keyword("WEIGHTS"), dice.several(keyCount, keyCount, () -> score(dice)))
        : List.of(dice.keyword("AGGREGATE"), dice.keyword("SUM", "MIN", "MAX", "COUNT"));
  }
}
