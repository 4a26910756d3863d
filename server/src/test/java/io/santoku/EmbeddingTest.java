package io.santoku;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.network.Transport;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EmbeddingTest {
  @Test
  void manyServersRunAtOnceAndShareNothing() {
    List<ServerUnderTest> servers =
        Stream.generate(() -> ServerUnderTest.start("event-loops 1")).limit(20).toList();
    try {
      servers.forEach(server -> server.connect().call("SET", "port", server.port()));
      servers.getFirst().connect().call("CONFIG", "SET", "requirepass", "secret");
      servers.getFirst().stop();

      assertThat(servers.subList(1, servers.size()))
          .allMatch(server -> server.connect().query("GET", "port").asLong() == server.port());
    } finally {
      servers.forEach(ServerUnderTest::close);
    }
  }

  @Test
  void aCacheWritesNoFilesEvenIfGivenADirectory(@TempDir Path directory) {
    try (var server =
        ServerUnderTest.start(
            "dir " + directory, "appendonly no", "save ", "pidfile pid", "logfile log")) {
      assertThat(server.connect().query("SET", "k", "v")).isEqualTo(Resp.OK);
      assertThat(directory).isEmptyDirectory();
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void closingTwiceIsHarmless() {
    try (var server = ServerUnderTest.start()) {
      RespClient client = server.connect();
      client.call("PING");
      server.stop();
      server.stop();

      assertThat(client.readUntilClosed()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"no-such-setting, 1", "maxmemory, plenty", "port, 70000"})
  void aBadSettingIsRefusedByName(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Santoku.builder().set(name, value).start())
        .withMessageContaining(name);
  }

  @ParameterizedTest
  @MethodSource("transports")
  @EnabledOnOs(OS.LINUX)
  void closingReleasesEveryThreadDescriptorAndMapping(Transport transport) throws IOException {
    // The first use of a transport loads what the JVM keeps for good.
    useAServer(transport);
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    long descriptors = openDescriptors();
    List<String> mappings = serverMappings();

    assertThat(useAServer(transport)).hasSizeGreaterThan(mappings.size());

    assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threads);
    assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors);
    assertThat(serverMappings()).isSubsetOf(mappings);
  }

  @Test
  void aFailedStartLeavesNoThreadBehind() {
    try (var owner = ServerUnderTest.start()) {
      Set<Thread> threads = Thread.getAllStackTraces().keySet();

      assertThatThrownBy(() -> Santoku.builder().port(owner.port()).start())
          .isInstanceOf(UncheckedIOException.class);
      assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threads);
    }
  }

  static Stream<Transport> transports() {
    return Stream.of(Transport.values()).filter(Transport::isAvailable);
  }

  /// Returns the mappings seen while it ran.
  private static List<String> useAServer(Transport transport) throws IOException {
    try (var server = ServerUnderTest.start("transport " + transport.label())) {
      assertThat(server.connect().query("SET", "k", new byte[1 << 20])).isEqualTo(Resp.OK);
      return serverMappings();
    }
  }

  private static long openDescriptors() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.count();
    }
  }

  /// The rings of io_uring, and the allocators' reservations, which are larger than any of the JVM.
  private static List<String> serverMappings() throws IOException {
    long reservationBytes = Math.max(Runtime.getRuntime().maxMemory(), 2L << 30);
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("[io_uring]") || mappedBytes(line) > reservationBytes)
        .toList();
  }

  private static long mappedBytes(String line) {
    String[] range = line.split("[- ]", 3);
    return Long.parseUnsignedLong(range[1], 16) - Long.parseUnsignedLong(range[0], 16);
  }
}
