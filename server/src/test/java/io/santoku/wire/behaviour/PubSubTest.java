package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PubSubTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient publisher = server.connect();
  private final RespClient subscriber = server.connect();

  @Test
  void aMessageReachesItsChannelAndEachMatchingPattern() {
    subscriber.call("SUBSCRIBE", "news");
    subscriber.call("PSUBSCRIBE", "n*");
    subscriber.call("SSUBSCRIBE", "news");

    assertThat(publisher.query("PUBLISH", "news", "a\r\nb").asLong()).isEqualTo(2);
    assertThat(publisher.query("SPUBLISH", "news", "").asLong()).isOne();

    assertThat(subscriber.read().texts()).containsExactly("message", "news", "a\r\nb");
    assertThat(subscriber.read().texts()).containsExactly("pmessage", "n*", "news", "a\r\nb");
    assertThat(subscriber.read().texts()).containsExactly("smessage", "news", "");
    assertThat(publisher.query("CLIENT", "LIST", "TYPE", "pubsub").text())
        .hasLineCount(1)
        .contains(" flags=P ", " sub=1 psub=1 ssub=1 ");
  }

  @Test
  void aResp2SubscriberMaySendOnlyAFewCommandsUntilItResets() {
    subscriber.call("SUBSCRIBE", "c");

    assertThat(subscriber.call("GET", "k")).startsWith("-ERR Can't execute 'get'");
    assertThat(subscriber.query("PING").texts()).containsExactly("pong", "");
    assertThat(subscriber.call("RESET")).isEqualTo("+RESET\r\n");
    assertThat(subscriber.query("GET", "k").isNull()).isTrue();
    assertThat(publisher.query("PUBLISH", "c", "m").asLong()).isZero();
  }

  @Test
  void aMessageToOneselfFollowsTheWholeReply() {
    subscriber.resp3().call("SUBSCRIBE", "c");

    subscriber.sendRaw("MULTI\r\nPUBLISH c m\r\nPING\r\nEXEC\r\nECHO after\r\n");

    List<Resp> replies = subscriber.read(6);
    assertThat(replies.get(3).wire()).isEqualTo("*2\r\n:1\r\n+PONG\r\n");
    assertThat(replies.get(4).wire()).isEqualTo(">3\r\n$7\r\nmessage\r\n$1\r\nc\r\n$1\r\nm\r\n");
    assertThat(replies.get(5).text()).isEqualTo("after");
  }

  @Test
  void messagesPublishedInTransactionsArriveInTheOrderOfTheirWrites() {
    int each = 500;
    subscriber.call("SUBSCRIBE", "c");
    var byCount = new String[3 * each];
    var writers = new ArrayList<CompletableFuture<Void>>();
    for (String writer : List.of("a", "b", "c")) {
      RespClient client = server.connect();
      Runnable work =
          () -> {
            for (int i = 0; i < each; i++) {
              client.sendRaw("MULTI\r\nINCR n\r\nPUBLISH c " + writer + i + "\r\nEXEC\r\n");
              byCount[(int) client.read(4).getLast().get(0).asLong() - 1] = writer + i;
            }
          };
      writers.add(CompletableFuture.runAsync(work, task -> new Thread(task).start()));
    }
    writers.forEach(CompletableFuture::join);

    assertThat(subscriber.read(byCount.length))
        .map(message -> message.get(2).text())
        .containsExactly(byCount);
  }

  @Test
  void everyCountedMessageArrivesBeforeTheUnsubscriptionAndNoneAfter() {
    int messages = 20_000;
    var counted =
        CompletableFuture.supplyAsync(
            () ->
                publisher
                    .pipeline(Collections.nCopies(messages, List.of("PUBLISH", "c", "m")))
                    .stream()
                    .mapToLong(Resp::asLong)
                    .sum(),
            task -> new Thread(task).start());
    long received = 0;
    while (!counted.isDone()) {
      assertThat(subscriber.query("SUBSCRIBE", "c").get(0).text()).isEqualTo("subscribe");
      subscriber.send("UNSUBSCRIBE");
      while (subscriber.read().get(0).text().equals("message")) {
        received++;
      }
      assertThat(subscriber.call("PING")).isEqualTo("+PONG\r\n");
    }

    assertThat(received).isEqualTo(counted.join());
  }

  @Test
  void aSubscriberThatStopsReadingIsDroppedAtItsClassesLimit() {
    publisher.call("CONFIG", "SET", "client-output-buffer-limit", "pubsub 1mb 0 0");
    subscriber.call("SUBSCRIBE", "c");

    var burst = Collections.nCopies(100, List.of("PUBLISH", "c", "x".repeat(10_000)));
    eventually(() -> assertThat(publisher.pipeline(burst).getLast().asLong()).isZero());

    Info info = Info.of(publisher);
    assertThat(info.number("client_output_buffer_limit_disconnections")).isOne();
    assertThat(info.number("pubsub_channels")).isZero();
  }

  @Test
  void shortMessagesForAStalledSubscriberShareBuffers() {
    int messages = 3000;
    subscriber.call("SUBSCRIBE", "c");
    publisher.call("PUBLISH", "c", "x".repeat(16 << 20));
    eventually(() ->
        assertThat(Info.of(publisher).number("total_net_output_bytes")).isGreaterThan(16 << 20));
    long before = Info.of(publisher).number("mem_clients_normal");

    for (int i = 0; i < messages; i++) {
      publisher.call("PUBLISH", "c", i);
    }

    assertThat(Info.of(publisher).number("mem_clients_normal")).isLessThan(before + (4 << 20));
    assertThat(subscriber.read(1 + messages).getLast().get(2).text()).isEqualTo("2999");
  }

  @Test
  void aSubscriberIsNeverIdle() {
    subscriber.call("SUBSCRIBE", "c");
    publisher.call("CONFIG", "SET", "timeout", "1");

    assertThat(publisher.readUntilClosed()).isEmpty();

    assertThat(subscriber.staysSilentFor(Duration.ofMillis(300))).isTrue();
    assertThat(subscriber.query("PING", "here").texts()).containsExactly("pong", "here");
  }
}
