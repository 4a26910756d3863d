package io.santoku.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParcelTest {
  private final ManualJournal journal = new ManualJournal();
  @AutoClose private final TinyServer server;
  private final TinyServer.Client listener;

  ParcelTest() throws IOException {
    server = new TinyServer(journal);
    listener = server.send("p0");
    assertThat(listener.read(1)).isEqualTo("p");
  }

  @ParameterizedTest
  @ValueSource(strings = {"w0a0", "x0"})
  void aPushWaitsForItsSendersWrites(String requests) throws Exception {
    server.send(requests);
    TinyServer.await(() -> journal.appended() == 1);
    assertThat(listener.hearsNothing()).isTrue();

    journal.makeSafe(1);

    assertThat(listener.read(1)).isEqualTo("!");
  }

  @Test
  void anyThreadMayPushAndLaterRepliesFollow() throws IOException {
    TinyDoor.announce(server.network, server.network.parcelsAt(1), '1');
    TinyDoor.announce(server.network, server.network.parcelsAt(0), '2');
    assertThat(listener.send("p0").hearsNothing()).isTrue();

    journal.makeSafe(1);

    assertThat(listener.read(3)).isEqualTo("12p");
  }

  @Test
  void anUncommittedParcelKeepsItsPlaceInLine() throws IOException {
    var uncommitted = new Parcel(server.network.allocator(), 1, Parcel.UNCOMMITTED);
    TinyDoor.announce(server.network, _ -> uncommitted, '1');
    TinyDoor.announce(server.network, server.network.parcelsAt(0), '2');
    assertThat(listener.send("p0").hearsNothing()).isTrue();

    uncommitted.commitAt(0);

    assertThat(listener.read(3)).isEqualTo("12p");
  }
}
