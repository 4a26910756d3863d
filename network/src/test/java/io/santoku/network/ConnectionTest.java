package io.santoku.network;

import static io.santoku.network.TinyServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Transaction;
import io.santoku.network.TinyServer.Client;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionTest {
  @AutoClose private final TinyServer server;

  ConnectionTest() throws IOException {
    server = new TinyServer(null);
  }

  @Test
  void aClientQueuedForALockHoldsUpNobodyAndKeepsItsOrder() throws IOException {
    try (Transaction holder = lockTheKey()) {
      Client queued = server.send("w0p0r0");
      assertThat(queued.hearsNothing()).isTrue();
      assertThat(server.send("p0").read(1)).isEqualTo("p");

      holder.commit();
      assertThat(queued.read(3)).isEqualTo("wpr");
    }
  }

  @Test
  void aConnectionCanBeWokenWhileItsDoorIsStillOpeningIt() throws IOException {
    try (var eager = new TinyServer(null, new TinyDoor(Connection::wake))) {
      assertThat(eager.send("p0").read(1)).isEqualTo("p");
    }
  }

  @Test
  void aClientThatDisconnectsWhileQueuedPassesItsTurnOn() throws Exception {
    try (Transaction holder = lockTheKey()) {
      Client first = server.send("w0");
      assertThat(first.hearsNothing()).isTrue();
      Client second = server.send("w0");
      assertThat(second.hearsNothing()).isTrue();
      first.abort();
      await(() -> server.network.clientCount() == 1);

      holder.commit();
      assertThat(second.read(1)).isEqualTo("w");
    }
  }

  @Test
  void aClientThatIsPutOffWhileQueuedPassesItsTurnOn() throws IOException {
    try (Transaction holder = lockTheKey()) {
      Client first = server.send("g0");
      assertThat(first.hearsNothing()).isTrue();
      server.store.setOutOfService("it is handing over");
      Client second = server.send("w0");
      assertThat(second.hearsNothing()).isTrue();

      holder.commit();
      assertThat(second.read(1)).isEqualTo("w");
      server.store.setOutOfService(null);
      assertThat(first.read(1)).isEqualTo("g");
    }
  }

  @Test
  void waitingForALockIsNotIdleness() throws Exception {
    server.network.setLimits(TinyServer.limits(true, Duration.ofMillis(500)));
    try (Transaction holder = lockTheKey()) {
      Client queued = server.send("w0");
      Client idle = server.send("");
      assertThat(idle.read(1)).isEmpty();

      holder.commit();
      assertThat(queued.read(1)).isEqualTo("w");
    }
  }

  @Test
  void theTimeThatASlowRequestTakesIsNotIdleness() throws IOException {
    server.network.setLimits(TinyServer.limits(true, TinyDoor.SLOW.multipliedBy(2).dividedBy(3)));
    Client client = server.send("s0");

    assertThat(client.read(1)).isEqualTo("s");
    assertThat(client.hearsNothing()).isTrue();
  }

  private Transaction lockTheKey() {
    Transaction holder = server.store.newTransaction();
    do {
      holder.locks().addKey(TinyDoor.KEY_HASH);
    } while (!holder.tryBegin());
    return holder;
  }
}
