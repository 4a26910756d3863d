package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// HyperLogLogs, whose bytes are compared as well as their estimates.
final class HyperLogLogFamily implements CommandFamily {
  private static final String SPARSE_HEADER = "HYLL\1" + "\0".repeat(10) + "\u0080";

  @Override
  public int weight() {
    return 3;
  }

  @Override
  public List<Command> generate(Dice dice) {
    String key = dice.key();
    return switch (dice.between(0, 15)) {
      case 0, 1 -> List.of(Command.of("PFCOUNT", key));
      case 2 -> List.of(Command.of("PFCOUNT", dice.keys()));
      case 3, 4 -> List.of(Command.of("PFMERGE", dice.keys()), Command.of("GET", key));
      case 5 -> List.of(Command.of("GET", key));
      case 6 -> List.of(Command.of("DEL", key));
      case 7 -> List.of(Command.of("SET", key, crowded(dice)));
      case 8 -> damaged(dice, key);
      default -> List.of(Command.of("PFADD", key, elements(dice)));
    };
  }

  private static List<String> elements(Dice dice) {
    return dice.oneIn(6)
        ? dice.several(0, 900, () -> dice.bytes(dice.between(2, 24)))
        : dice.several(0, 4, dice::value);
  }

  /// Short runs of low ranks throughout, so that nearly every element splits or joins some.
  private static String crowded(Dice dice) {
    var value = new StringBuilder(SPARSE_HEADER);
    for (int left = 16_384; left > 0; ) {
      boolean zeros = dice.oneIn(3);
      int length = Math.min(left, dice.between(1, zeros && dice.oneIn(2) ? 64 : 4));
      value.append((char) ((zeros ? 0 : 0x80 | dice.between(0, 1) << 2) | (length - 1)));
      left -= length;
    }
    return value.toString();
  }

  /// Deleted at once, because Redis keeps what a `PFADD` did before it met the damage.
  private static List<Command> damaged(Dice dice, String key) {
    String value =
        dice.oneOf(
            "HYLL",
            SPARSE_HEADER,
            SPARSE_HEADER + "\u007f\u00ff\u0080",
            SPARSE_HEADER + "\u007f\u00fe",
            SPARSE_HEADER.replace('\1', '\0') + "short",
            SPARSE_HEADER.replace('\1', '\2') + "\u007f\u00ff");
    Command use =
        dice.oneIn(3)
            ? Command.of("PFADD", key, dice.value())
            : Command.of(dice.oneOf("PFCOUNT", "PFMERGE"), key, dice.several(0, 1, dice::key));
    return List.of(Command.of("SET", key, value), use, Command.of("DEL", key));
  }
}
