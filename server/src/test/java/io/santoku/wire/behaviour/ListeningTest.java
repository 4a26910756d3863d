package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.network.Transport;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("transports")
class ListeningTest {
  @Parameter Transport transport;
  @TempDir Path directory;

  static Stream<Transport> transports() {
    return Stream.of(Transport.values()).filter(Transport::isAvailable);
  }

  @Test
  void aSocketFileLeftByACrashIsReplaced() throws IOException {
    try (var crashed = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      crashed.bind(UnixDomainSocketAddress.of(socket()));
    }

    try (var server = start("unixsocket " + socket())) {
      assertThat(server.connect(socket()).query("PING").text()).isEqualTo("PONG");
    }
  }

  @Test
  void aSocketInUseIsLeftToItsOwner() {
    try (var owner = start("unixsocket " + socket())) {
      assertThatThrownBy(() -> start("unixsocket " + socket()))
          .hasMessageEndingWith("Address already in use");
      assertThat(owner.connect(socket()).query("PING").text()).isEqualTo("PONG");
    }
  }

  @Test
  void aFileAtTheSocketsPathIsLeftAlone() throws IOException {
    Files.writeString(socket(), "precious");

    assertThatThrownBy(() -> start("unixsocket " + socket())).hasMessageContaining("not a socket");
    assertThat(socket()).hasContent("precious");
  }

  @Test
  void aNamedPipeIsNotTakenForAStaleSocket() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", socket().toString()).start().waitFor()).isZero();

    assertThatThrownBy(() -> start("unixsocket " + socket())).hasMessageContaining("not a socket");
    assertThat(socket()).exists();
  }

  @Test
  void theSocketGetsThePermissionsAskedFor() throws IOException {
    try (var server = start("unixsocket " + socket(), "unixsocketperm 640")) {
      assertThat(Files.getPosixFilePermissions(socket()))
          .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
      assertThat(directory.toFile().list()).containsExactly("s");
      assertThat(server.connect(socket()).query("CLIENT", "INFO").text())
          .contains(" laddr=" + socket() + ":0 ");
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aPortInUseIsReportedWithItsAddress() {
    try (var owner = start()) {
      assertThatThrownBy(() -> start("port " + owner.port()))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessage("Cannot listen on 127.0.0.1:" + owner.port() + ": Address already in use");
    }
  }

  @Test
  void aPortCanBeUsedAgainAtOnce() {
    int port;
    try (var first = start()) {
      port = first.port();
      first.connect().call("SET", "k", "v");
    }

    try (var second = start("port " + port)) {
      assertThat(second.connect().query("DBSIZE").asLong()).isZero();
    }
  }

  private Path socket() {
    return directory.resolve("s");
  }

  private ServerUnderTest start(String... settings) {
    return ServerUnderTest.start(
        Stream.concat(Stream.of("transport " + transport.label()), Stream.of(settings))
            .toArray(String[]::new));
  }
}
