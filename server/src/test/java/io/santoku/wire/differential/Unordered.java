package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Ways to compare replies that list a collection's items in each server's own order, or at random.
/// An item takes `width` elements of a reply.
final class Unordered {
  private static final int MAX_SCAN_STEPS = 100_000;

  private Unordered() {}

  static boolean haveSameItems(Resp expected, Resp actual, int width) {
    return haveSameShape(expected, actual)
        && sortedItems(expected, width).equals(sortedItems(actual, width));
  }

  /// Whether they differ only in their strings.
  static boolean haveSameShape(Resp expected, Resp actual) {
    if (expected.payload() != null) {
      return actual.payload() != null;
    }
    return expected.type() == actual.type()
        && expected.header().equals(actual.header())
        && IntStream.range(0, expected.elements().size())
            .allMatch(i -> haveSameShape(expected.get(i), actual.get(i)));
  }

  /// A scan of one key, mostly from the start.
  static Command scan(Dice dice, String name, String key) {
    String cursor = dice.oneIn(8) ? dice.oneOf("7", "-1", "x", "", "18446744073709551616") : "0";
    return Command.of(name, key, cursor, dice.several(0, 3, () -> scanOption(dice)));
  }

  static boolean isScanStep(Resp reply) {
    return reply.type() == '*'
        && reply.elements().size() == 2
        && reply.get(0).type() == '$'
        && reply.get(1).type() == '*';
  }

  /// Runs a scan from the start to its end, and returns the distinct items, sorted.
  static Resp finishScan(Command scan, Resp firstStep, RespClient client, int width) {
    return finishScan(scan, firstStep, client, width, UnaryOperator.identity());
  }

  /// As the other, for elements that must first be put into a common form.
  static Resp finishScan(
      Command scan,
      Resp firstStep,
      RespClient client,
      int width,
      UnaryOperator<List<Resp>> normalize) {
    int cursorIndex = scan.name().equals("SCAN") ? 1 : 2;
    if (!isScanStep(firstStep) || !scan.word(cursorIndex).equals("0")) {
      return firstStep;
    }
    var words = new ArrayList<>(scan.words());
    var found = new ArrayList<>(firstStep.get(1).elements());
    Resp step = firstStep;
    for (int steps = 0; !step.get(0).text().equals("0"); steps++) {
      words.set(cursorIndex, step.get(0).text());
      step = client.query(words.toArray());
      if (!isScanStep(step) || steps == MAX_SCAN_STEPS) {
        return Resp.error("The scan had not ended after " + steps + " steps: " + step);
      }
      found.addAll(step.get(1).elements());
    }
    return Resp.array(
        sortedItems(Resp.array(normalize.apply(found)), width).stream()
            .distinct()
            .map(Resp::bulk)
            .toList());
  }

  private static List<String> scanOption(Dice dice) {
    return switch (dice.between(0, 6)) {
      case 0, 1 -> List.of(dice.keyword("MATCH"), dice.oneOf("*", "?", "*1", "[a-f]*", "", "-*"));
      case 2, 3 -> List.of(dice.keyword("COUNT"), dice.oneOf("1", "3", "1000", "4294967296"));
      case 4 -> List.of(dice.keyword("COUNT", "TYPE"), dice.oneOf("0", "-1", "hash"));
      default -> List.of(dice.keyword("NOVALUES"));
    };
  }

  private static List<String> sortedItems(Resp reply, int width) {
    List<Resp> elements = reply.elements();
    return IntStream.range(0, elements.size() / width)
        .mapToObj(i -> Resp.array(elements.subList(i * width, (i + 1) * width)).wire())
        .sorted()
        .toList();
  }
}
