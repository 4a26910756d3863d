package io.santoku.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// The endpoints are made up, so no socket leaves loopback.
class ProtectedModeTest {
  private static final Endpoints STRANGER = new Endpoints("far:1", "here:2", false, false, -1);
  private static final Endpoints NEIGHBOUR = new Endpoints("here:1", "here:2", true, false, -1);

  @AutoClose private final TinyServer server;

  ProtectedModeTest() throws IOException {
    server = new TinyServer(null);
  }

  @Test
  void withoutAPasswordOnlyThisMachineIsAdmitted() {
    assertThat(server.network.admit(STRANGER)).isEqualTo(Door.Refusal.PROTECTED_MODE);
    assertThat(server.network.admit(NEIGHBOUR)).isNull();
    assertThat(server.network.clientCount()).isOne();
  }

  @Test
  void strangersAreAdmittedForAsLongAsThereIsAPassword() {
    server.network.users().setDefaultPassword(new byte[] {'x'});
    assertThat(server.network.admit(STRANGER)).isNull();

    server.network.users().setDefaultPassword(new byte[0]);
    assertThat(server.network.admit(STRANGER)).isEqualTo(Door.Refusal.PROTECTED_MODE);
  }

  @Test
  void strangersAreAdmittedOnceItIsTurnedOff() {
    server.network.setLimits(TinyServer.limits(false, Duration.ZERO));

    assertThat(server.network.admit(STRANGER)).isNull();
  }
}
