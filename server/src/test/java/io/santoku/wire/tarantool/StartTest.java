package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
  @TempDir Path directory;

  @Test
  void theApplicationChoosesThePortUnlessOneIsGiven() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String app = "box.cfg{listen = '127.0.0.1:%d'}".formatted(taken.getLocalPort());
      try (var server = new AppServer(directory, app)) {
        assertThat(server.connect().greeting()).startsWith("Tarantool");
      }
      assertThatThrownBy(() -> new AppServer(directory, app, "tarantool-port 0"))
          .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  @Test
  void aClientCannotOpenAPort() throws IOException {
    String app = AppServer.OPEN_TO_GUEST + "box.cfg{listen = '127.0.0.1:0'}";
    try (var server = new AppServer(directory, app, "tarantool-port 0", "app-trust-clients yes")) {
      assertThat(server.connect().eval("box.cfg{listen = '127.0.0.1:1'}").error())
          .contains("only while the application starts");
    }
  }

  @Test
  void anApplicationThatFailsStopsTheStart() {
    assertThatThrownBy(() -> new AppServer(directory, "error('no luck')"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("init.lua:1: no luck");
  }
}
