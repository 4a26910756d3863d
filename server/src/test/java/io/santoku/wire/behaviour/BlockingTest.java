package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlockingTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient writer = server.connect();

  @Test
  void clientsOnAnyThreadAreServedInTheOrderInWhichTheyCame() {
    List<RespClient> line = IntStream.range(0, 9).mapToObj(_ -> blocked("BLPOP", "k", 0)).toList();

    writer.call("RPUSH", "k", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);

    assertThat(writer.query("LRANGE", "k", 0, -1).texts()).containsExactly("9");
    for (int i = 0; i < line.size(); i++) {
      assertThat(line.get(i).read().texts()).containsExactly("k", String.valueOf(i));
    }
  }

  @Test
  void aClientThatHasStoppedReadingDoesNotHoldUpTheLine() {
    RespClient deaf = server.connect().resp3();
    deaf.call("CLIENT", "TRACKING", "ON", "BCAST");
    deaf.send("BLPOP", "k", 0);
    eventually(() -> assertThat(Info.of(writer).number("blocked_clients")).isOne());
    RespClient next = blocked("BLPOP", "k", 0);
    for (int i = 0; i < 25; i++) {
      writer.call("SET", "x".repeat(1 << 20), i);
    }

    writer.call("RPUSH", "k", "first", "second");

    assertThat(next.read().texts()).containsExactly("k", "second");
  }

  @Test
  void theWritersOwnPipelineCannotJumpTheLine() {
    RespClient waiting = blocked("BLPOP", "k", 0);

    writer.sendRaw("RPUSH k item\r\nLPOP k\r\n");

    assertThat(writer.read(2).getLast().isNull()).isTrue();
    assertThat(waiting.read().texts()).containsExactly("k", "item");
  }

  @Test
  void aChainOfMovesEndsBeforeTheWritersNextCommand() {
    blocked("BLMOVE", "b", "c", "LEFT", "LEFT", 0);
    blocked("BLMOVE", "a", "b", "LEFT", "LEFT", 0);

    writer.sendRaw("RPUSH a item\r\nLRANGE c 0 -1\r\n");

    assertThat(writer.read(2).getLast().texts()).containsExactly("item");
  }

  @Test
  void whatATransactionTakesBackWakesNobody() {
    RespClient waiting = blocked("BLPOP", "k", 0);

    writer.sendRaw(
        "MULTI\r\nRPUSH k gone\r\nDEL k\r\nSET k text\r\nEXEC\r\nDEL k\r\nRPUSH k kept\r\n");

    assertThat(waiting.read().texts()).containsExactly("k", "kept");
  }

  @Test
  void aKeyThatArrivesWholeWakesItsLine() {
    RespClient byRename = blocked("BLPOP", "renamed", 0);
    RespClient bySwap = blocked("BLPOP", "swapped", 0);

    writer.sendRaw(
        "RPUSH k a\r\nRENAME k renamed\r\nSELECT 1\r\nRPUSH swapped b\r\nSWAPDB 0 1\r\n");

    assertThat(byRename.read().texts()).containsExactly("renamed", "a");
    assertThat(bySwap.read().texts()).containsExactly("swapped", "b");
  }

  @Test
  void aClientThatLeavesTakesNothing() {
    blocked("BLPOP", "k", 100).close();
    eventually(() -> assertThat(Info.of(writer).number("total_blocking_keys")).isZero());

    writer.call("RPUSH", "k", "item");

    assertThat(writer.query("LLEN", "k").asLong()).isOne();
  }

  @Test
  void aWaitEndsByItsTimeoutOrByUnblock() {
    assertThat(writer.call("BLPOP", "k", "0.01")).isEqualTo("*-1\r\n");

    RespClient waiting = server.connect();
    long id = waiting.query("CLIENT", "ID").asLong();
    waiting.send("BLPOP", "k", 0);
    eventually(() -> assertThat(writer.query("CLIENT", "UNBLOCK", id, "ERROR").asLong()).isOne());

    assertThat(waiting.read().text()).startsWith("UNBLOCKED");
    assertThat(Info.of(writer).number("blocked_clients")).isZero();
  }

  @Test
  void insideATransactionNothingWaits() {
    writer.sendRaw("MULTI\r\nBLPOP k 0\r\nEXEC\r\n");

    assertThat(writer.read(3).getLast().wire()).isEqualTo("*1\r\n*-1\r\n");
  }

  @Test
  void eachItemGoesToExactlyOneOfManyConsumersWhoseWaitsKeepRunningOut() {
    int items = 3000;
    var taken = new ConcurrentLinkedQueue<Integer>();
    try (var threads = Executors.newCachedThreadPool()) {
      for (int i = 0; i < 6; i++) {
        RespClient consumer = server.connect();
        Object[] pop = {"BLPOP", "k" + i % 3, "k" + (i + 1) % 3, i < 3 ? "0.001" : "0.2"};
        var _ =
            threads.submit(() -> {
              while (taken.size() < items) {
                Resp reply = consumer.query(pop);
                if (!reply.isNull()) {
                  taken.add(Integer.parseInt(reply.get(1).text()));
                }
              }
            });
      }
      for (int item = 0; item < items; item += 2) {
        writer.call("RPUSH", "k" + item % 3, item, item + 1);
      }
      try {
        eventually(() -> assertThat(taken).hasSize(items));
      } finally {
        server.stop();
      }
    }

    assertThat(new HashSet<>(taken)).hasSize(items);
  }

  private RespClient blocked(Object... command) {
    long before = Info.of(writer).number("blocked_clients");
    RespClient client = server.connect();
    client.send(command);
    eventually(() -> assertThat(Info.of(writer).number("blocked_clients")).isEqualTo(before + 1));
    return client;
  }
}
