package io.santoku.cluster.forward;

import static io.santoku.engine.testing.Concurrently.await;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.network.Connection;
import io.santoku.network.routing.Undelivered;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Clients connect to `near`. At first `far` leads.
class ForwardingTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final List<AutoCloseable> opened = new ArrayList<>();
  private ToyNode near;
  private ToyNode far;

  @BeforeEach
  void startNodes() throws IOException {
    near = new ToyNode("near");
    far = new ToyNode("far");
    opened.addAll(List.of(near, far));
    elect(far);
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable one : opened) {
      one.close();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void repliesOfAnySizeComeInOrder(boolean isLocal) throws IOException {
    elect(isLocal ? near : far);
    String large = "v".repeat(3 << 20);
    var client =
        new Client(
            "write 0 echo " + large, "write 1 quiet", "write 1 echo a;echo b", "read 0 big 0");
    assertThat(client.read(4)).containsExactly(large, "a", "b", "");

    List<String> numbers = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
    client.send(
        numbers.stream()
            .map(n -> "write " + (n.hashCode() & 1) + " echo " + n)
            .toArray(String[]::new));
    assertThat(client.read(numbers.size())).isEqualTo(numbers);
  }

  @Test
  void repliesInAnyOrderFindTheirRequests() throws IOException {
    var client = new Client(near.matchedPort);
    client.send("write 0 later a", "write 0 later b", "write 0 now c", "write 0 now c");
    assertThat(client.read(4)).containsExactly("a", "b", "c", "c");
  }

  @Test
  void whatHasNotBegunFollowsTheLeaderAsTheUserWhoSentIt() throws IOException {
    var client = new Client("write 0 who", "write 0 block far", "as other", "write 0 who");
    await("a request to wait", () -> far.waits.get() > 0);
    elect(near);
    far.innerConnections().forEach(Connection::wake);
    assertThat(client.read(3)).containsExactly("anyone@far", "anyone@near", "other@near");
  }

  @Test
  void requestsWaitWhileTheLeaderChanges() throws IOException {
    var client = new Client("write 0 who");
    assertThat(client.read(1)).containsExactly("anyone@far");
    far.isChanging = true;
    client.send("write 0 who");
    await("the request to arrive", () -> far.innerConnections().getFirst().unprocessedBytes() > 0);
    elect(near);
    far.isChanging = false;
    assertThat(client.read(1)).containsExactly("anyone@near");
    assertThat(far.runs).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"write 0 work far", "write 0 quiet;block far"})
  void aWriteThatHasBegunIsNeverSentAgain(String request) throws IOException {
    var client = new Client(request, "write 0 who");
    deposeOnceItWaits();
    assertThat(client.read(2)).containsExactly("in doubt", "anyone@near");
    assertThat(near.runs).hasValue(1);
  }

  @Test
  void aReadThatHasBegunIsSentAgain() throws IOException {
    var client = new Client("read 0 work far");
    deposeOnceItWaits();
    assertThat(client.read(1)).containsExactly("anyone@near");
  }

  @Test
  void aLostLinkLeavesAllThatItCarriedInDoubt() throws IOException {
    var client = new Client("read 0 block far", "write 0 who", "read 0 who");
    await("a request to wait", () -> far.waits.get() > 0);
    near.leader = near;
    far.cutTunnels();
    assertThat(client.read(3)).containsExactly("in doubt", "in doubt", "anyone@near");
    await("the sessions to end", () -> far.innerConnections().isEmpty());
  }

  @Test
  void aRefusedUserRunsNothing() throws IOException {
    var client = new Client("as stranger", "write 0 who", "as known", "write 0 who");
    assertThat(client.read(2)).containsExactly("not run", "known@far");
  }

  @Test
  void aClientThatDoesNotReadHoldsUpOnlyItself() throws IOException {
    int count = 200;
    var slow = new Client(Collections.nCopies(count, "read 0 big 500000").toArray(String[]::new));
    var blocked = new Client("write 0 block far");
    await("requests to run", () -> far.runs.get() > 10);
    for (int i = 0; i < 100; i++) {
      assertThat(new Client("write 0 echo a").readAndClose()).isEqualTo("a");
    }
    assertThat(far.runs.get() - 100).isLessThan(count / 2);
    for (int i = 0; i < count; i++) {
      assertThat(slow.read(1).getFirst()).hasSize(500_000);
    }
    assertThat(blocked.lines.ready()).isFalse();
  }

  @Test
  void aClientThatStopsSendingIsAnsweredAndTakesItsSessionsWithIt() throws IOException {
    var client = new Client("write 0 who", "write 1 who");
    client.socket.shutdownOutput();
    assertThat(client.read(3)).containsExactly("anyone@far", "anyone@far", null);
    await("the sessions to end", () -> far.innerConnections().isEmpty());
    assertThat(far.network.clientCount()).isZero();
  }

  @Test
  void aCallWaitsForALeaderThatItCanReach() throws IOException {
    near.calls.handle("name", (shard, _) -> completedFuture(LineSession.line("near " + shard)));
    far.calls.handle("name", (shard, _) -> completedFuture(LineSession.line("far " + shard)));
    assertThat(call("name", false).join()).asString(US_ASCII).isEqualTo("far 1\n");

    try (var dead = new ToyNode("dead")) {
      near.leader = dead;
    }
    CompletableFuture<byte[]> answer = call("name", false);
    near.leader = near;
    assertThat(answer.join()).asString(US_ASCII).isEqualTo("near 1\n");
  }

  @Test
  void onlyARepeatableCallIsMadeAgainWhenItMayHaveRun() {
    var tries = new AtomicInteger();
    far.calls.handle(
        "shaky",
        (_, request) ->
            tries.incrementAndGet() < 3
                ? failedFuture(new Undelivered("deposed", true))
                : completedFuture(request));
    assertThatThrownBy(call("shaky", false)::join)
        .cause()
        .isInstanceOfSatisfying(Undelivered.class, why -> assertThat(why.mayHaveRun()).isTrue());
    assertThat(tries).hasValue(1);
    assertThat(call("shaky", true).join()).containsExactly(7);
  }

  private CompletableFuture<byte[]> call(String service, boolean isRepeatable) {
    return near.calls.call(1, service, new byte[] {7}, isRepeatable, PATIENCE);
  }

  private void elect(ToyNode leader) {
    far.leader = leader;
    near.leader = leader;
  }

  private void deposeOnceItWaits() {
    await("a request to wait", () -> far.waits.get() > 0);
    elect(near);
    far.network.disconnect(Connection::isInner);
  }

  private final class Client {
    final Socket socket;
    final BufferedReader lines;

    Client(String... requests) throws IOException {
      this(near.orderedPort);
      send(requests);
    }

    Client(int port) throws IOException {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setSoTimeout((int) PATIENCE.toMillis());
      lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      opened.add(socket);
    }

    void send(String... requests) throws IOException {
      socket.getOutputStream().write(LineSession.line(String.join("\n", requests)));
    }

    List<String> read(int count) throws IOException {
      var replies = new ArrayList<String>();
      while (replies.size() < count) {
        replies.add(lines.readLine());
      }
      return replies;
    }

    String readAndClose() throws IOException {
      try (socket) {
        return lines.readLine();
      }
    }
  }
}
