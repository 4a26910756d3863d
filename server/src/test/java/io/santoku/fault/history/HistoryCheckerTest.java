package io.santoku.fault.history;

import static io.santoku.fault.history.Operation.Outcome.ACKNOWLEDGED;
import static io.santoku.fault.history.Operation.Outcome.REFUSED;
import static io.santoku.fault.history.Operation.Outcome.UNKNOWN;
import static io.santoku.fault.history.Violation.Kind.LOST_WRITE;
import static io.santoku.fault.history.Violation.Kind.OUT_OF_ORDER;
import static io.santoku.fault.history.Violation.Kind.PHANTOM;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistoryCheckerTest {
  @Test
  void aReadDuringAWriteMaySeeEitherValue() {
    assertThat(register(write(1, 6, "a"), read(2, 3, ""), read(4, 5, "a"))).isEmpty();
    assertThat(counter(write(1, 6, "a", 1), read(2, 3, ""), read(4, 5, "1"))).isEmpty();
    assertThat(list("a", write(1, 6, "a", 1), read(2, 3, ""), read(4, 5, "a"))).isEmpty();
  }

  @Test
  void rejectsAStaleRead() {
    assertThat(register(write(1, 2, "a"), write(3, 4, "b"), read(5, 6, "a")))
        .contains(OUT_OF_ORDER);
    assertThat(counter(write(1, 2, "a", 1), read(3, 4, ""))).contains(OUT_OF_ORDER);
    assertThat(list("a", write(1, 2, "a", 1), read(3, 4, ""))).contains(OUT_OF_ORDER);
  }

  @Test
  void rejectsAReadFromTheFuture() {
    assertThat(register(read(1, 2, "a"), write(3, 4, "a"))).contains(OUT_OF_ORDER);
    assertThat(counter(read(1, 2, "1"), unanswered(3, "a"))).contains(OUT_OF_ORDER);
  }

  @Test
  void rejectsALostWrite() {
    assertThat(list("b", write(1, 2, "a", 1), write(3, 4, "b", 1))).contains(LOST_WRITE);
    assertThat(counter(write(1, 2, "a", 1), write(3, 4, "b", 1))).contains(LOST_WRITE);
    assertThat(register(swap(1, 4, "", "a", ""), swap(2, 3, "", "b", ""))).contains(LOST_WRITE);
  }

  @Test
  void anUnansweredWriteMayHappenLateOrNever() {
    Operation doubtful = unanswered(1, "a");

    assertThat(register(doubtful, write(3, 4, "b"), read(5, 6, "b"), read(7, 8, "a"))).isEmpty();
    assertThat(register(doubtful, read(3, 4, ""))).isEmpty();
    assertThat(counter(doubtful, write(3, 4, "b", 1), write(5, 6, "c", 3))).isEmpty();
    assertThat(list("b a", doubtful, write(3, 4, "b", 1))).isEmpty();
    assertThat(list("b", doubtful, write(3, 4, "b", 1))).isEmpty();
  }

  @Test
  void rejectsAReadOfAWriteThatNeverCommitted() {
    Operation doubtful = unanswered(1, "a");

    assertThat(list("b", doubtful, read(3, 4, "a"), write(5, 6, "b", 1))).contains(PHANTOM);
    assertThat(register(doubtful, read(3, 4, "a"), read(5, 6, ""))).contains(OUT_OF_ORDER);
    assertThat(counter(doubtful, read(3, 4, "1"), write(5, 6, "b", 1))).contains(OUT_OF_ORDER);
  }

  @Test
  void rejectsARefusedWriteThatTookEffect() {
    var refused = new Operation("n", Request.write("a"), REFUSED, "READONLY", 1, 2);

    assertThat(register(refused, read(3, 4, "a"))).contains(PHANTOM);
    assertThat(register(refused, swap(3, 4, "a", "b", "a"))).contains(PHANTOM);
    assertThat(counter(refused, read(3, 4, "1"))).contains(PHANTOM);
    assertThat(list("a", refused)).contains(PHANTOM);
  }

  @Test
  void rejectsAWriteThatTookEffectTwiceOrElsewhere() {
    assertThat(list("a a", unanswered(1, "a"))).contains(PHANTOM);
    assertThat(counter(unanswered(1, "a"), read(3, 4, "2"))).contains(PHANTOM);
    assertThat(list("b a", write(1, 4, "a", 1), write(2, 3, "b", 2))).contains(PHANTOM);
  }

  @Test
  void aCompareAndSetThatFailsIsAReadAndWritesNothing() {
    Operation first = write(1, 2, "a");

    assertThat(register(first, swap(3, 4, "", "b", "a"), read(5, 6, "a"))).isEmpty();
    assertThat(register(first, swap(3, 4, "", "b", "a"), read(5, 6, "b"))).contains(PHANTOM);
    assertThat(register(first, swap(3, 4, "a", "b", ""))).contains(OUT_OF_ORDER);
  }

  @Test
  void agreesWithASearchOfEveryOrderOnRandomHistories() {
    var random = new Random(1);
    int good = 0;
    for (int round = 0; round < 20_000; round++) {
      List<Operation> history = randomHistory(random);
      boolean isGood = hasAnOrder(history, Request.NOTHING);

      assertThat(verdict(() -> Checker.checkRegister(history)).isEmpty())
          .as("%s", history)
          .isEqualTo(isGood);
      good += isGood ? 1 : 0;
    }
    assertThat(good).isBetween(2_000, 18_000);
  }

  private static List<Operation> randomHistory(Random random) {
    var history = new ArrayList<Operation>();
    var written = new ArrayList<>(List.of(Request.NOTHING));
    var seen = new ArrayList<>(written);
    for (int i = 0; i < 6; i++) {
      int start = 2 * i + random.nextInt(6);
      int end = start + 1 + random.nextInt(8);
      String value = "v" + i;
      String found = written.get(random.nextInt(written.size()));
      String expected = seen.get(random.nextInt(seen.size()));
      Operation operation =
          switch (random.nextInt(7)) {
            case 0, 1 -> write(start, end, value);
            case 2 -> unanswered(start, value);
            case 3 -> swap(start, end, expected, value, random.nextBoolean() ? expected : found);
            case 4 ->
                new Operation("n", Request.compareAndSet(expected, value), UNKNOWN, "", start, end);
            default -> read(start, end, found);
          };
      history.add(operation);
      if (operation.hasOnlyRead()) {
        seen.add(operation.result());
      } else {
        written.add(value);
      }
    }
    return history;
  }

  /// The definition of linearizability, for a register that now holds a value.
  private static boolean hasAnOrder(List<Operation> left, String value) {
    if (left.stream().noneMatch(Operation::isAcknowledged)) {
      return true;
    }
    long firstEnd = left.stream().mapToLong(Operation::deadlineMicros).min().orElseThrow();
    for (Operation next : left) {
      Request request = next.request();
      boolean isPlainWrite = request.kind() == Request.Kind.WRITE;
      boolean writes =
          isPlainWrite || (request.kind() != Request.Kind.READ && request.expected().equals(value));
      var rest = new ArrayList<>(left);
      rest.remove(next);
      if (next.startMicros() <= firstEnd
          && (isPlainWrite || !next.isAcknowledged() || next.result().equals(value))
          && hasAnOrder(rest, writes ? request.value() : value)) {
        return true;
      }
    }
    return false;
  }

  private static Optional<Violation.Kind> register(Operation... history) {
    return verdict(() -> Checker.checkRegister(List.of(history)));
  }

  private static Optional<Violation.Kind> counter(Operation... history) {
    return verdict(() -> Checker.checkCounter(List.of(history)));
  }

  private static Optional<Violation.Kind> list(String items, Operation... history) {
    return verdict(() -> Checker.checkList(List.of(history), List.of(items.split(" ", -1))));
  }

  private static Optional<Violation.Kind> verdict(Runnable check) {
    try {
      check.run();
      return Optional.empty();
    } catch (Violation violation) {
      return Optional.of(violation.kind());
    }
  }

  private static Operation read(long start, long end, String result) {
    return new Operation("n", Request.READ, ACKNOWLEDGED, result, start, end);
  }

  private static Operation write(long start, long end, String value) {
    return new Operation("n", Request.write(value), ACKNOWLEDGED, "OK", start, end);
  }

  private static Operation write(long start, long end, String value, int count) {
    return new Operation("n", Request.write(value), ACKNOWLEDGED, "" + count, start, end);
  }

  private static Operation swap(long start, long end, String expected, String value, String found) {
    return new Operation(
        "n", Request.compareAndSet(expected, value), ACKNOWLEDGED, found, start, end);
  }

  private static Operation unanswered(long start, String value) {
    return new Operation("n", Request.write(value), UNKNOWN, "", start, start + 1);
  }
}
