package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.santoku.network.Transport;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// What must hold however the bytes travel.
@ParameterizedClass(name = "{0}, {1}")
@MethodSource("routes")
class TransportTest {
  private static final String MEGABYTE = "x".repeat(1 << 20);

  @Parameter(0)
  Transport transport;

  @Parameter(1)
  Route route;

  @TempDir Path directory;
  @AutoClose private Route.Destination destination;
  private RespClient client;

  static Stream<Arguments> routes() {
    return Stream.of(Transport.values())
        .filter(Transport::isAvailable)
        .flatMap(
            available -> Stream.of(Route.values()).map(route -> Arguments.of(available, route)));
  }

  @BeforeEach
  void start() {
    destination = route.start(directory, "transport " + transport.label());
    client = connect();
  }

  @Test
  void theChosenTransportServes() {
    assertThat(Info.of(client).fields()).containsEntry("multiplexing_api", transport.label());
    assertThat(client.query("CLIENT", "INFO").text())
        .contains(route == Route.UNIX_SOCKET ? " flags=U " : " flags=N ");
  }

  @Test
  void aPipelineIsAnsweredInOrder() {
    assertThat(client.pipeline(Collections.nCopies(10_000, List.of("INCR", "n"))))
        .isEqualTo(IntStream.rangeClosed(1, 10_000).mapToObj(Resp::integer).toList());
  }

  @Test
  void aRequestMayBeSplitAtAnyByte() {
    for (String request : List.of(encode("ECHO", "two\r\nlines"), "ECHO \"two\\r\\nlines\"\r\n")) {
      for (int split = 1; split < request.length(); split++) {
        // The PONG shows that the server has read the first part by itself.
        client.sendRaw(encode("PING") + request.substring(0, split));
        assertThat(client.read()).isEqualTo(Resp.simple("PONG"));
        client.sendRaw(request.substring(split));
        assertThat(client.read()).isEqualTo(Resp.bulk("two\r\nlines"));
      }
    }
  }

  @Test
  void largeValuesComeBackIntact() {
    for (int length : new int[] {(16 << 10) - 1, 16 << 10, (256 << 10) + 1, 9 << 20}) {
      var value = new byte[length];
      new Random(length).nextBytes(value);
      assertThat(client.query("SET", "k", value)).isEqualTo(Resp.OK);
      assertThat(client.query("GET", "k").text().getBytes(ISO_8859_1)).isEqualTo(value);
    }
  }

  @Test
  void aClientMayWriteEverythingBeforeItReads() {
    // Enough for the server to pause the client, and then to slow its sending.
    List<Resp> replies = client.pipeline(Collections.nCopies(24, List.of("ECHO", MEGABYTE)));

    assertThat(replies).allMatch(Resp.bulk(MEGABYTE)::equals);
  }

  @Test
  void aHalfClosedClientGetsAllItsReplies() {
    assumeTrue(
        route != Route.UNIX_SOCKET || transport == Transport.EPOLL,
        "Netty closes these Unix sockets when their input ends");
    client.call("SET", "k", MEGABYTE);
    client.sendRaw(encode("GET", "k").repeat(16) + encode("KEYS", "*") + "*2\r\n$3\r\nGET");
    client.shutdownOutput();

    assertThat(client.read(16)).allMatch(Resp.bulk(MEGABYTE)::equals);
    assertThat(client.readUntilClosed()).isEqualTo("*1\r\n$1\r\nk\r\n");
  }

  @Test
  void repliesThatWaitForTheDiskKeepTheirOrder(@TempDir Path logged) {
    try (var durable =
        route.start(
            logged, "transport " + transport.label(), "dir " + logged, "appendfsync always")) {
      RespClient writer = durable.connect();
      writer.sendRaw(encode("INCR", "n").repeat(5000) + encode("QUIT"));

      assertThat(writer.read(5000))
          .isEqualTo(IntStream.rangeClosed(1, 5000).mapToObj(Resp::integer).toList());
      assertThat(writer.readUntilClosed()).isEqualTo("+OK\r\n");
    }
  }

  @Test
  void aSubscriberGetsEveryMessage() {
    RespClient subscriber = connect();
    subscriber.call("SUBSCRIBE", "news");

    client.pipeline(IntStream.range(0, 5000).mapToObj(i -> List.of("PUBLISH", "news", i)).toList());

    assertThat(subscriber.read(5000))
        .map(message -> Integer.valueOf(message.get(2).text()))
        .isEqualTo(IntStream.range(0, 5000).boxed().toList());
  }

  @Test
  void nothingRunsAfterQuit() {
    client.sendRaw(encode("SET", "k", "before") + encode("QUIT") + encode("SET", "k", "after"));

    assertThat(client.readUntilClosed()).isEqualTo("+OK\r\n+OK\r\n");
    assertThat(connect().query("GET", "k").text()).isEqualTo("before");
  }

  @Test
  void aStuckClientThatLeavesIsForgotten() {
    stuckClient().close();

    eventually(() -> assertThat(Info.of(client).number("connected_clients")).isOne());
  }

  @Test
  void aStuckClientCanBeKilled() {
    stuckClient();

    assertThat(client.query("CLIENT", "KILL", "TYPE", "normal").asLong()).isOne();
    eventually(() -> assertThat(Info.of(client).number("connected_clients")).isOne());
  }

  @Test
  void theServerStopsWhateverItsClientsAreDoing() {
    RespClient midRequest = connect();
    midRequest.sendRaw("PING\r\n*2\r\n$4\r\nECHO\r\n$100\r\nhalf");
    midRequest.read();
    RespClient midTransaction = connect();
    midTransaction.pipeline(List.of(List.of("WATCH", "k"), List.of("MULTI"), List.of("GET", "k")));
    RespClient stuck = stuckClient();

    destination.server().stop();

    assertThat(client.readUntilClosed()).isEmpty();
    assertThat(midRequest.readUntilClosed()).isEmpty();
    assertThat(midTransaction.readUntilClosed()).isEmpty();
    assertThat(stuck.readUntilClosed().length()).isLessThan(64 << 20);
    assertThat(destination.socket()).doesNotExist();
  }

  /// A client that is owed far more than the kernel will take.
  private RespClient stuckClient() {
    client.call("SET", "k", MEGABYTE);
    RespClient stuck = connect();
    stuck.sendRaw(encode("GET", "k").repeat(64));
    assertThat(stuck.staysSilentFor(Duration.ofSeconds(30))).isFalse();
    return stuck;
  }

  private RespClient connect() {
    return destination.connect();
  }
}
