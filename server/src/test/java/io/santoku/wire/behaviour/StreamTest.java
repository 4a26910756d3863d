package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StreamTest {
  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void idsFollowTheClockAndNeverGoBack() {
    assertThat(run("XADD s * f v")).isEqualTo("1700000000000-0");
    assertThat(run("XADD s MAXLEN 0 * f v")).isEqualTo("1700000000000-1");
    clock.advance(Duration.ofSeconds(-1));
    assertThat(run("XADD s * f v")).isEqualTo("1700000000000-2");
    clock.advance(Duration.ofSeconds(2));
    assertThat(run("XADD s * f v")).isEqualTo("1700000001000-0");

    run("XADD s 1800000000000-18446744073709551615 f v");
    assertThat(run("XADD s 1800000000000-* f v")).contains("equal or smaller");
    assertThat(run("XADD s * f v")).isEqualTo("1800000000001-0");
    run("XSETID s 18446744073709551615-18446744073709551615");
    assertThat(run("XADD s * f v")).contains("exhausted");
  }

  @Test
  void idsOfEverySizeKeepTheirOrder() {
    List<String> numbers =
        List.of("1", "65534", "65535", "65536", "140737488355327", "18446744073709551614");
    List<String> ids =
        numbers.stream().flatMap(millis -> numbers.stream().map(n -> millis + "-" + n)).toList();
    ids.forEach(id -> run("XADD s " + id + " f v"));

    for (int i = 0; i < ids.size(); i++) {
      assertThat(idsOf(client.query("XRANGE", "s", ids.get(i), "+")))
          .isEqualTo(ids.subList(i, ids.size()));
      assertThat(idsOf(client.query("XREVRANGE", "s", "(" + ids.get(i), "-")))
          .isEqualTo(ids.subList(0, i).reversed());
    }
  }

  @Test
  void entriesKeepTheirOwnNamesThoughTheUsualOnesAreStoredOnce() {
    run("XADD s 1 a 1 b 2");
    run("XADD s 2 a 3");
    run("XADD s 3 a 4 b 5");
    assertThat(run("XRANGE s - +")).isEqualTo("[[1-0 [a 1 b 2]] [2-0 [a 3]] [3-0 [a 4 b 5]]]");

    run("XTRIM s MAXLEN 0");
    fill(1000, "n".repeat(100));
    assertThat(client.query("MEMORY", "USAGE", "s").asLong()).isLessThan(30_000);
  }

  @Test
  void anApproximateTrimRemovesWholeNodesOfBoundedSize() {
    fill(1000, "f");
    assertThat(run("XTRIM s MAXLEN ~ 555")).isEqualTo("400");
    assertThat(run("XTRIM s MAXLEN ~ 0 LIMIT 250")).isEqualTo("200");

    for (int i = 0; i < 20; i++) {
      client.call("XADD", "large", "MAXLEN", "~", 5, "*", "f", "v".repeat(5000));
    }
    assertThat(run("XLEN large")).isEqualTo("5");
  }

  @Test
  void pendingEntriesAgeAndChangeHands() {
    fill(3, "f");
    run("XGROUP CREATE s g 0");
    run("XREADGROUP GROUP g ann COUNT 2 STREAMS s >");
    clock.advance(Duration.ofMillis(500));
    run("XREADGROUP GROUP g ann STREAMS s >");
    run("XDEL s 9-0");

    assertThat(run("XAUTOCLAIM s g bob 501 0 JUSTID")).isEqualTo("[0-0 [] [9-0]]");
    assertThat(run("XAUTOCLAIM s g bob 500 0")).isEqualTo("[0-0 [[9-1 [f 1]]] []]");
    clock.advance(Duration.ofMillis(7));
    assertThat(run("XPENDING s g - + 9")).isEqualTo("[[9-1 bob 7 2] [9-2 ann 7 1]]");
    assertThat(run("XPENDING s g - + 9 ann")).isEqualTo("[[9-2 ann 7 1]]");
    assertThat(run("XINFO CONSUMERS s g")).startsWith("[[name ann pending 1 idle 7 inactive 7]");
  }

  @Test
  void aTrimMaySpareWhatAGroupStillNeeds() {
    fill(6, "f");
    run("XGROUP CREATE s g 0");
    run("XREADGROUP GROUP g ann COUNT 4 STREAMS s >");
    run("XACK s g 9-0 9-2 9-3");

    assertThat(run("XTRIM s MAXLEN 0 ACKED")).isEqualTo("3");
    assertThat(run("XDELEX s ACKED IDS 3 9-0 9-1 9-4")).isEqualTo("[-1 2 2]");
    assertThat(run("XTRIM s MINID 9-5 DELREF")).isEqualTo("2");
    assertThat(run("XPENDING s g")).isEqualTo("[0 nil nil nil]");
  }

  @Test
  void aDestroyedGroupGivesItsMemoryBack() {
    fill(5000, "f");
    long alone = client.query("MEMORY", "USAGE", "s").asLong();
    run("XGROUP CREATE s g 0");
    for (int consumer = 0; consumer < 50; consumer++) {
      run("XREADGROUP GROUP g " + consumer + " COUNT 100 STREAMS s >");
    }
    assertThat(client.query("MEMORY", "USAGE", "s").asLong()).isGreaterThan(3 * alone);

    run("XGROUP DESTROY s g");
    assertThat(client.query("MEMORY", "USAGE", "s").asLong()).isLessThan(alone * 11 / 10);
  }

  @Test
  void onlyAChangeOfEntriesFailsATransactionThatWatches() {
    fill(2, "f");
    run("WATCH s");
    run("XGROUP CREATE s g 0");
    run("XREADGROUP GROUP g ann STREAMS s >");
    run("MULTI");
    assertThat(run("EXEC")).isEqualTo("[]");

    run("WATCH s");
    run("XACKDEL s g IDS 1 9-0");
    run("MULTI");
    assertThat(run("EXEC")).isEqualTo("nil");
  }

  @Test
  void aNewEntryGoesToEveryReaderAndToTheFirstConsumerOfEachGroup() {
    run("XGROUP CREATE s g 0 MKSTREAM");
    run("XGROUP CREATE s h 0");
    List<RespClient> served =
        List.of(
            blocked("XREAD BLOCK 0 STREAMS s 5"),
            blocked("XREAD BLOCK 0 STREAMS s $"),
            blocked("XREAD BLOCK 0 STREAMS other s $ +"),
            blocked("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >"),
            blocked("XREADGROUP GROUP h ann BLOCK 0 STREAMS s >"));
    RespClient second = blocked("XREADGROUP GROUP g bob BLOCK 0 STREAMS s >");

    run("XADD s 5-1 dish soup");
    for (RespClient reader : served) {
      assertThat(show(reader.read())).isEqualTo("[[s [[5-1 [dish soup]]]]]");
    }
    run("XGROUP DESTROY s g");
    assertThat(second.read().text()).startsWith("NOGROUP");
  }

  @Test
  void consumersOnSeveralThreadsGetEachEntryOnce() {
    int consumers = 4;
    int each = 100;
    run("XGROUP CREATE s g 0 MKSTREAM");
    var received = new ConcurrentLinkedQueue<String>();
    try (var threads = Executors.newFixedThreadPool(consumers)) {
      for (int i = 0; i < consumers; i++) {
        RespClient consumer = server.connect();
        Object[] read = words("XREADGROUP GROUP g " + i + " COUNT 1 BLOCK 0 STREAMS s >");
        threads.execute(() -> {
          for (int left = each; left > 0; left--) {
            received.addAll(idsOf(consumer.query(read).get(0).get(1)));
          }
        });
      }
      fill(consumers * each, "f");
    }
    assertThat(received).hasSize(consumers * each).doesNotHaveDuplicates();
  }

  @Test
  void optionsThatOnlyRedisHasAreRefusedByName() {
    assertThat(run("XADD s IDMP p i * f v")).contains("IDMP", "not supported");
    assertThat(run("XREADGROUP GROUP g c CLAIM 1 STREAMS s >")).contains("CLAIM", "not supported");
  }

  private void fill(int count, String field) {
    client.pipeline(
        IntStream.range(0, count).mapToObj(i -> List.of("XADD", "s", "9-" + i, field, i)).toList());
  }

  private RespClient blocked(String command) {
    long before = Info.of(client).number("blocked_clients");
    RespClient waiting = server.connect();
    waiting.send(words(command));
    eventually(() -> assertThat(Info.of(client).number("blocked_clients")).isEqualTo(before + 1));
    return waiting;
  }

  private String run(String command) {
    return show(client.query(words(command)));
  }

  private static Object[] words(String command) {
    return command.split(" ", -1);
  }

  private static List<String> idsOf(Resp entries) {
    return entries.elements().stream().map(entry -> entry.get(0).text()).toList();
  }

  private static String show(Resp reply) {
    if (reply.isNull()) {
      return "nil";
    }
    return reply.type() == '*'
        ? reply.elements().stream().map(StreamTest::show).collect(Collectors.joining(" ", "[", "]"))
        : reply.text();
  }
}
