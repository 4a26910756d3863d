package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TrackingTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient writer = server.connect();
  private final RespClient reader = server.connect().resp3();

  @Test
  void aReaderIsToldOnceOfEachKeyThatItHasRead() {
    reader.call("CLIENT", "TRACKING", "ON");
    reader.call("MGET", "a", "b");

    write("SET a 1", "SET a 2", "SET unread 1", "HSET b f v");

    assertThat(invalidated()).containsExactly("a", "b");
  }

  @Test
  void optingInCoversOneCommandOrTransaction() {
    reader.sendRaw(
        "CLIENT TRACKING ON OPTIN\r\nCLIENT CACHING YES\r\nMULTI\r\nGET a\r\nGET b\r\nEXEC\r\nGET c\r\n");
    reader.read(7);

    write("MSET a 1 b 1 c 1");

    assertThat(invalidated()).containsExactly("a", "b");
  }

  @Test
  void broadcastingNeedsNoReads() {
    reader.call("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", "user:");

    write("MSET user:1 a item:1 b user:2 c");

    assertThat(invalidated()).containsExactly("user:1", "user:2");
    assertThat(reader.call("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", "us"))
        .contains("overlaps with an existing prefix 'user:'");
  }

  @Test
  void aKeyReadAfterOnesOwnWriteStaysTracked() {
    reader.sendRaw("CLIENT TRACKING ON NOLOOP\r\nMULTI\r\nSET k 1\r\nGET k\r\nEXEC\r\n");
    reader.read(5);
    assertThat(invalidated()).isEmpty();

    write("SET k 2");

    assertThat(invalidated()).containsExactly("k");
  }

  @Test
  void aFlushInvalidatesEverything() {
    reader.call("CLIENT", "TRACKING", "ON");

    write("FLUSHALL");

    assertThat(reader.read().wire()).isEqualTo(">2\r\n$10\r\ninvalidate\r\n_\r\n");
    assertThat(invalidated()).isEmpty();
  }

  @Test
  void aFullTableGivesKeysUpAndSaysSo() {
    write("CONFIG SET tracking-table-max-keys 2");
    reader.call("CLIENT", "TRACKING", "ON");

    reader.call("MGET", "a", "b", "c", "d", "e");

    assertThat(invalidated()).hasSize(3).doesNotHaveDuplicates();
    assertThat(Info.of(writer).number("tracking_total_keys")).isEqualTo(2);
  }

  @Test
  void messagesCanGoToASubscriberWhoseLossIsReported() {
    RespClient listener = server.connect();
    long id = listener.query("CLIENT", "ID").asLong();
    listener.call("SUBSCRIBE", "__redis__:invalidate");
    reader.call("CLIENT", "TRACKING", "ON", "REDIRECT", id);
    reader.call("MGET", "a", "b");

    write("SET a 1");
    assertThat(listener.read().get(2).texts()).containsExactly("a");

    listener.close();
    eventually(() -> assertThat(writer.query("CLIENT", "LIST", "ID", id).text()).isEmpty());
    write("SET b 1");
    assertThat(reader.read().texts()).containsExactly("tracking-redir-broken", String.valueOf(id));
  }

  private void write(String... commands) {
    for (String command : commands) {
      assertThat(writer.query((Object[]) command.split(" ")).isError()).isFalse();
    }
  }

  /// Messages precede the reply to any later request.
  private List<String> invalidated() {
    var keys = new ArrayList<String>();
    reader.send("PING");
    for (Resp message = reader.read(); message.type() == '>'; message = reader.read()) {
      keys.addAll(message.get(1).texts());
    }
    return keys;
  }
}
