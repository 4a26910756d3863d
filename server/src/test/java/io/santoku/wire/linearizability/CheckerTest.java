package io.santoku.wire.linearizability;

import static io.santoku.wire.Resp.OK;
import static io.santoku.wire.Resp.bulk;
import static io.santoku.wire.Resp.integer;
import static io.santoku.wire.linearizability.Checker.Verdict.LINEARIZABLE;
import static io.santoku.wire.linearizability.Checker.Verdict.NOT_LINEARIZABLE;
import static io.santoku.wire.linearizability.Checker.Verdict.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.linearizability.Checker.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private static final Resp NIL = bulk(null);
  private static final int MAX_STATES = 10_000;

  @Test
  void aReadDuringAWriteMaySeeEitherValue() {
    Operation write = operation(1, 4, "SET a 1", OK);

    assertThat(verdict(write, operation(2, 3, "GET a", NIL))).isEqualTo(LINEARIZABLE);
    assertThat(verdict(write, operation(2, 3, "GET a", bulk("1")))).isEqualTo(LINEARIZABLE);
  }

  @Test
  void rejectsAStaleRead() {
    assertThat(verdict(operation(1, 2, "SET a 1", OK), operation(3, 4, "GET a", NIL)))
        .isEqualTo(NOT_LINEARIZABLE);
  }

  @Test
  void rejectsAReadFromTheFuture() {
    assertThat(verdict(operation(3, 4, "SET a 1", OK), operation(1, 2, "GET a", bulk("1"))))
        .isEqualTo(NOT_LINEARIZABLE);
  }

  @Test
  void rejectsAWriteThatIsSeenAndThenUnseen() {
    assertThat(
            verdict(
                operation(1, 6, "SET a 1", OK),
                operation(2, 3, "GET a", bulk("1")),
                operation(4, 5, "GET a", NIL)))
        .isEqualTo(NOT_LINEARIZABLE);
  }

  @Test
  void rejectsALostUpdate() {
    assertThat(
            verdict(operation(1, 3, "INCR a", integer(1)), operation(2, 4, "INCR a", integer(1))))
        .isEqualTo(NOT_LINEARIZABLE);
  }

  @Test
  void rejectsHalfOfAnAtomicWrite() {
    Operation tornRead = operation(2, 3, "MGET a b", Resp.array(List.of(bulk("1"), NIL)));
    Operation transaction = operation(1, 4, "SET a 1;SET b 1", Resp.array(List.of(OK, OK)));

    assertThat(verdict(operation(1, 4, "MSET a 1 b 1", OK), tornRead)).isEqualTo(NOT_LINEARIZABLE);
    assertThat(verdict(transaction, tornRead)).isEqualTo(NOT_LINEARIZABLE);
  }

  @Test
  void rejectsAReorderedPipelineAndNamesTheOperation() {
    Operation read = operation(1, 3, "GET a", NIL);

    Checker.Result result =
        Checker.check(List.of(List.of(operation(1, 2, "SET a 1", OK), read)), MAX_STATES);

    assertThat(result.verdict()).isEqualTo(NOT_LINEARIZABLE);
    assertThat(result.unplaced()).containsExactly(read);
  }

  @Test
  void triesEveryOrderOfConcurrentWrites() {
    for (String last : List.of("1", "2")) {
      assertThat(
              verdict(
                  operation(1, 3, "SET a 1", OK),
                  operation(2, 4, "SET a 2", OK),
                  operation(5, 6, "GET a", bulk(last))))
          .isEqualTo(LINEARIZABLE);
    }
  }

  @Test
  void exploresEquivalentOrdersOnceAndStopsAtItsBound() {
    // Twelve writes have 479 million orders, but only 4,096 subsets.
    var history = new ArrayList<>(Collections.nCopies(12, List.of(operation(1, 2, "SET a 1", OK))));
    history.add(List.of(operation(3, 4, "GET a", NIL)));

    assertThat(Checker.check(history, MAX_STATES).verdict()).isEqualTo(NOT_LINEARIZABLE);
    assertThat(Checker.check(history, 100).verdict()).isEqualTo(UNDECIDED);
  }

  /// Gives each operation a connection of its own.
  private static Verdict verdict(Operation... operations) {
    return Checker.check(Stream.of(operations).map(List::of).toList(), MAX_STATES).verdict();
  }

  private static Operation operation(
      long sentAtTick, long answeredAtTick, String commands, Resp reply) {
    List<Command> parsed =
        Stream.of(commands.split(";", -1))
            .map(text -> Command.of(List.of(text.split(" ", -1))))
            .toList();
    return new Operation(new Call(0, parsed), reply, sentAtTick, answeredAtTick);
  }
}
