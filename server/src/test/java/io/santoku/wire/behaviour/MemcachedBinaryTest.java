package io.santoku.wire.behaviour;

import static io.santoku.wire.MemcachedSocket.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ManualClock;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.ServerUnderTest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemcachedBinaryTest {
  private static final int GET = 0x00;
  private static final int SET = 0x01;
  private static final int ADD = 0x02;
  private static final int DELETE = 0x04;
  private static final int INCREMENT = 0x05;
  private static final int NO_OP = 0x0A;
  private static final int QUIET_GET_WITH_KEY = 0x0D;
  private static final int QUIET_SET = 0x11;
  private static final int QUIET_ADD = 0x12;
  private static final int GET_AND_TOUCH = 0x1D;
  private static final int NOT_FOUND = 0x01;
  private static final int EXISTS = 0x02;

  @AutoClose
  private final ServerUnderTest server = ServerUnderTest.startWithMemcached(new ManualClock());

  private final MemcachedSocket client = server.connectMemcached();

  @Test
  void anItemHasTheSameFlagsAndVersionInEveryProtocol() {
    long version = client.call(Packet.of(SET, ints(7, 0), "k", "v")).version();

    assertThat(client.call(Packet.of(GET_AND_TOUCH, ints(60), "k", "")))
        .isEqualTo(new Packet(GET_AND_TOUCH, 0, version, ints(7), "", "v"));
    assertThat(server.connectMemcached().call("mg k f c t"))
        .isEqualTo("HD f7 c" + version + " t60");
  }

  @Test
  void aVersionGuardsWritesAndDeletes() {
    long version = client.call(Packet.of(ADD, ints(0, 0), "k", "v")).version();
    Packet swap = Packet.of(SET, ints(0, 0), "k", "w").comparing(version);
    Packet delete = Packet.of(DELETE, "", "k", "");

    long next = client.call(swap).version();
    assertThat(client.call(swap).status()).isEqualTo(EXISTS);
    assertThat(client.call(delete.comparing(version)).status()).isEqualTo(EXISTS);
    assertThat(client.call(delete.comparing(next)).status()).isZero();
    assertThat(client.call(swap).status()).isEqualTo(NOT_FOUND);
  }

  @Test
  void quietRequestsSayOnlyWhatIsUnusual() {
    client.send(
        Packet.of(QUIET_SET, ints(0, 0), "k", "v").wire()
            + Packet.of(QUIET_GET_WITH_KEY, "", "no", "").wire()
            + Packet.of(QUIET_ADD, ints(0, 0), "k", "w").wire()
            + Packet.of(QUIET_GET_WITH_KEY, "", "k", "").wire()
            + Packet.of(NO_OP, "", "", "").wire());

    assertThat(client.readPacket().status()).isEqualTo(EXISTS);
    assertThat(client.readPacket())
        .extracting(Packet::key, Packet::value)
        .containsExactly("k", "v");
    assertThat(client.readPacket().opcode()).isEqualTo(NO_OP);
  }

  @Test
  void aCounterIsCreatedUnlessItsExpiryIsAllOnes() {
    assertThat(client.call(Packet.of(INCREMENT, ints(0, 2, 0, 40, -1), "n", "")).status())
        .isEqualTo(NOT_FOUND);

    Packet increment = Packet.of(INCREMENT, ints(0, 2, 0, 40, 0), "n", "");
    assertThat(client.call(increment).value()).isEqualTo(ints(0, 40));
    assertThat(client.call(increment).value()).isEqualTo(ints(0, 42));
  }

  @Test
  void unknownAndOversizedPacketsAreSkippedAndAMisshapenOneEndsTheConnection() {
    assertThat(client.call(Packet.of(0x70, "", "k", "body")).status()).isEqualTo(0x81);
    assertThat(client.call(Packet.of(SET, ints(0, 0), "k", "v".repeat(2 << 20))).status())
        .isEqualTo(0x03);
    assertThat(client.call(Packet.of(GET, "", "k", "")).status()).isEqualTo(NOT_FOUND);

    assertThat(client.call(Packet.of(GET, "", "k".repeat(251), "")).status()).isEqualTo(0x04);
    assertThat(client.isClosedNext()).isTrue();
  }
}
