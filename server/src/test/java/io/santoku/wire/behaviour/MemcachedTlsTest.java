package io.santoku.wire.behaviour;

import static io.santoku.wire.MemcachedSocket.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Identity;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemcachedTlsTest {
  private static final int GET = 0x00;
  private static final int SASL_AUTH = 0x21;

  private final Identity authority = Identity.authority("authority");
  private final SSLContext asAlice = authority.clientContext(authority.issue("alice"));

  @AutoClose private ServerUnderTest server;

  @BeforeEach
  void start(@TempDir Path directory) {
    server = ServerUnderTest.startWithMemcachedTls(authority.serverSettings(directory));
  }

  @Test
  void aValueOfManyRecordsGoesInAsTextAndComesOutAsBinary() {
    String value = "0123456789".repeat(50_000);

    assertThat(server.connectMemcached(asAlice).call("set k 7 0 " + value.length(), value))
        .isEqualTo("STORED");

    assertThat(server.connectMemcached(asAlice).call(Packet.of(GET, "", "k", "")))
        .extracting(Packet::extras, Packet::value)
        .containsExactly(ints(7), value);
  }

  @Test
  void aCertificateDoesNotStandInForThePassword() {
    server.connect().call("CONFIG", "SET", "requirepass", "secret");
    MemcachedSocket binary = server.connectMemcached(asAlice);

    assertThat(server.connectMemcached(asAlice).call("get k"))
        .isEqualTo("CLIENT_ERROR unauthenticated");
    assertThat(binary.call(Packet.of(SASL_AUTH, "", "PLAIN", "\0default\0secret")).status())
        .isZero();
    assertThat(binary.call(Packet.of(GET, "", "k", "")).value()).isEqualTo("Not found");
  }

  @Test
  void clientsWithoutACertificateOrWithoutTlsStoreNothing() {
    MemcachedSocket anonymous = server.connectMemcached(authority.clientContext(null));

    try (var plain = new MemcachedSocket(server.memcachedTlsPort())) {
      assertThatThrownBy(() -> plain.call("set k 0 0 1", "v"))
          .hasCauseInstanceOf(IOException.class);
    }
    assertThatThrownBy(() -> anonymous.call("set k 0 0 1", "v"))
        .hasCauseInstanceOf(IOException.class);

    assertThat(server.connectMemcached(asAlice).call("mg k")).isEqualTo("EN");
  }
}
