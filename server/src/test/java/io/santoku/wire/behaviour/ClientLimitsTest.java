package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.Route;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// One client misbehaves, and another watches.
@ParameterizedClass
@EnumSource(
    value = Route.class,
    names = {"TCP", "TLS"})
class ClientLimitsTest {
  private static final String MEGABYTE = "x".repeat(1 << 20);
  private static final String OUTPUT_DROPS = "client_output_buffer_limit_disconnections";
  private static final String INPUT_DROPS = "client_query_buffer_limit_disconnections";

  @Parameter Route route;
  @AutoClose private Route.Destination server;
  private RespClient observer;
  private RespClient client;

  @BeforeEach
  void storeAMegabyte(@TempDir Path directory) {
    server = route.start(directory, "event-loops 1");
    observer = server.connect();
    client = server.connect();
    client.call("PING");
    observer.call("SET", "big", MEGABYTE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"*x\r\n", "*1\r\n:1\r\n", "*1\r\n$-5\r\n", "*1\r\n$536870913\r\n", "GET \"k\r\n"})
  void aMalformedRequestHarmsNoOtherClient(String malformed) {
    observer.sendRaw("*2\r\n$4\r\nECHO\r\n$4\r\nha");

    client.sendRaw("PING\r\n" + malformed + "DEL big\r\n");
    assertThat(client.readUntilClosed())
        .startsWith("+PONG\r\n-ERR Protocol error: ")
        .hasLineCount(2);

    observer.sendRaw("lf\r\n");
    assertThat(observer.read().text()).isEqualTo("half");
    assertThat(observer.query("EXISTS", "big").asLong()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"*2\r\n$4\r\nECHO\r\n$536870912\r\nstart", "*2000000000\r\n$4\r\nECHO\r\n"})
  void anAnnouncedLengthTakesNoMemory(String announcement) {
    long before = figure("mem_clients_normal");

    client.sendRaw("PING\r\n" + announcement);
    client.read();

    assertThat(figure("mem_clients_normal") - before).isLessThan(1 << 20);
    assertThat(figure("connected_clients")).isEqualTo(2);
  }

  @Test
  void aClientThatDoesNotReadIsPausedAndThenDropped() {
    askForMegabytes(1000);
    eventually(() -> assertThat(figure("mem_clients_normal")).isGreaterThan(4 << 20));
    assertThat(observer.staysSilentFor(Duration.ofMillis(300))).isTrue();
    assertThat(figure("mem_clients_normal")).isLessThan(20 << 20);
    assertThat(figure("keyspace_hits")).isLessThan(100);

    configure("client-stall-timeout", 1);
    awaitDrop(OUTPUT_DROPS);
  }

  @Test
  void theHardOutputLimitDropsAClientInTheMiddleOfOneReply() {
    configure("client-output-buffer-limit", "normal 4mb 0 0");

    client.sendRaw("MGET" + " big".repeat(100) + "\r\n");

    assertThat(client.readUntilClosed()).isEmpty();
    awaitDrop(OUTPUT_DROPS);
  }

  @Test
  void theSoftOutputLimitDropsOnlyAClientThatStaysOverIt() {
    configure("client-output-buffer-limit", "normal 0 1mb 100");
    askForMegabytes(16);
    assertThat(client.read(16)).allMatch(Resp.bulk(MEGABYTE)::equals);

    configure("client-output-buffer-limit", "normal 0 1mb 1");
    askForMegabytes(100);
    awaitDrop(OUTPUT_DROPS);
  }

  @Test
  void theQueryBufferLimitCountsARequestThatIsStillArriving() {
    configure("client-query-buffer-limit", "1mb");

    client.sendRaw("*2\r\n$4\r\nECHO\r\n$2000000\r\n" + MEGABYTE);

    awaitDrop(INPUT_DROPS);
  }

  @Test
  void theQueryBufferLimitCountsCommandsQueuedByMulti() {
    configure("client-query-buffer-limit", "1mb");
    String half = MEGABYTE.substring(1 << 19);
    client.pipeline(List.of(List.of("MULTI"), List.of("ECHO", half)));

    client.send("ECHO", half);

    awaitDrop(INPUT_DROPS);
  }

  @Test
  void maxclientsTurnsClientsAwayUntilOneLeaves() {
    configure("maxclients", 2);
    // It would take a handshake to tell a TLS client why.
    assertThat(server.connect().readUntilClosed())
        .isEqualTo(route == Route.TLS ? "" : "-ERR max number of clients reached\r\n");
    assertThat(figure("rejected_connections")).isOne();

    client.close();
    eventually(() -> assertThat(figure("connected_clients")).isOne());
    assertThat(server.connect().query("PING").text()).isEqualTo("PONG");
  }

  @Test
  void timeoutClosesOnlyIdleClients() {
    configure("timeout", 2);

    eventually(() -> assertThat(figure("connected_clients")).isOne());
    assertThat(client.readUntilClosed()).isEmpty();
  }

  @Test
  void manyClientsAreServedAndHoldNoBuffersWhileIdle() {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long spare = system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - 100;
    // Both ends of each connection are in this process.
    int count = (int) Math.min(route == Route.TLS ? 600 : 10_000 - 2, spare / 2);

    for (int i = 1; i <= count; i++) {
      assertThat(server.connect().query("INCR", "n").asLong()).isEqualTo(i);
    }

    assertThat(figure("connected_clients")).isEqualTo(count + 2);
    assertThat(figure("mem_clients_normal")).isLessThan(8 << 20);
  }

  private void askForMegabytes(int count) {
    client.sendRaw(encode("GET", "big").repeat(count));
  }

  private void configure(String name, Object value) {
    assertThat(observer.query("CONFIG", "SET", name, value)).isEqualTo(Resp.OK);
  }

  private void awaitDrop(String counter) {
    eventually(() -> {
      assertThat(figure("connected_clients")).isOne();
      assertThat(figure(counter)).isOne();
      assertThat(figure("mem_clients_normal")).isLessThan(8 << 20);
    });
  }

  private long figure(String name) {
    return Info.of(observer).number(name);
  }
}
