package io.santoku.wire.differential;

import java.time.Duration;
import java.util.List;

/// Expiry arguments whose outcome is the same whenever they run.
///
/// A deadline is past, or at least an hour off. No two relative ones are within an hour of each
/// other, since `GT` and `LT` would then compare clock readings. Absolute ones do tie.
final class Deadlines {
  /// How far two servers' readings of the clock may lie apart, on a very busy machine.
  static final long SLACK_MILLIS = Duration.ofMinutes(1).toMillis();

  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();
  private static final long YEAR_2200_MILLIS = 7_258_118_400_000L;
  private static final long LAST_SECOND = Long.MAX_VALUE / 1_000;

  private static final List<Long> ORDINARY_INSTANTS =
      List.of(
          YEAR_2200_MILLIS,
          YEAR_2200_MILLIS + 1,
          YEAR_2200_MILLIS + 499,
          YEAR_2200_MILLIS + 500,
          YEAR_2200_MILLIS + 1_000);
  private static final List<Long> REMOTE_INSTANTS =
      List.of((1L << 48) - 1, 1L << 48, 1L << 56, LAST_SECOND * 1_000);

  private Deadlines() {}

  static String inSeconds(Dice dice) {
    return dice.oneIn(4)
        ? pastOrInvalid(dice, LAST_SECOND)
        : Long.toString(lifetimeMillis(dice) / 1_000);
  }

  static String inMillis(Dice dice) {
    return dice.oneIn(4)
        ? pastOrInvalid(dice, Long.MAX_VALUE)
        : Long.toString(lifetimeMillis(dice));
  }

  static String atSeconds(Dice dice) {
    return dice.oneIn(4)
        ? pastOrInvalid(dice, dice.oneIn(2) ? 1 : LAST_SECOND + 1)
        : Long.toString(instantMillis(dice) / 1_000);
  }

  static String atMillis(Dice dice) {
    return dice.oneIn(4) ? pastOrInvalid(dice, 1) : Long.toString(instantMillis(dice));
  }

  /// An expiry option of `SET` and `GETEX`, with its argument.
  static List<String> option(Dice dice) {
    return switch (dice.between(0, 3)) {
      case 0 -> List.of(dice.keyword("EX"), inSeconds(dice));
      case 1 -> List.of(dice.keyword("PX"), inMillis(dice));
      case 2 -> List.of(dice.keyword("EXAT"), atSeconds(dice));
      default -> List.of(dice.keyword("PXAT"), atMillis(dice));
    };
  }

  /// Whether a deadline was given as an instant, and so owes nothing to a server's clock.
  static boolean isAbsolute(long deadlineMillis) {
    return List.of(ORDINARY_INSTANTS, REMOTE_INSTANTS).stream()
        .flatMap(List::stream)
        .anyMatch(instant -> Math.abs(instant - deadlineMillis) <= 1_000);
  }

  private static long lifetimeMillis(Dice dice) {
    return (dice.oneIn(20) ? 1L << 50 : 0) + dice.unique(100_000) * HOUR_MILLIS;
  }

  private static long instantMillis(Dice dice) {
    return dice.from(dice.oneIn(8) ? REMOTE_INSTANTS : ORDINARY_INSTANTS);
  }

  /// @param edge a positive number that is past, or overflows, in the caller's unit
  private static String pastOrInvalid(Dice dice, long edge) {
    return switch (dice.between(0, 3)) {
      case 0 -> dice.malformedInteger();
      case 1 -> Long.toString(edge);
      case 2 -> Long.toString(dice.from(List.of(Long.MIN_VALUE, -LAST_SECOND, -LAST_SECOND - 1)));
      default -> dice.oneOf("0", "-1");
    };
  }
}
