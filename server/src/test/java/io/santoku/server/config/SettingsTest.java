package io.santoku.server.config;

import static io.santoku.server.config.SettingCatalog.BIND;
import static io.santoku.server.config.SettingCatalog.LOGFILE;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY;
import static io.santoku.server.config.SettingCatalog.PIDFILE;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.REQUIREPASS;
import static io.santoku.server.config.SettingCatalog.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.redis.command.Configuration.RefusedException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  @Test
  void aFollowerHearsTheValueNowAndAfterEachChange() throws RefusedException {
    Settings settings = Settings.builder().set("maxmemory", "1kb").build();
    List<Long> heard = new ArrayList<>();
    settings.follow(MAXMEMORY, heard::add);

    settings.asConfiguration().set(List.of(entry("maxmemory", "2kb")));
    settings.asConfiguration().set(List.of(entry("maxmemory", "2048"), entry("timeout", "1")));

    assertThat(heard).containsExactly(1024L, 2048L);
  }

  @Test
  void concurrentChangesAreAllHeardAndTheLastOneHeardStands() throws Exception {
    Settings settings = Settings.builder().build();
    List<Integer> heard = new ArrayList<>();
    settings.follow(TIMEOUT, heard::add);
    List<Callable<Void>> changes = new ArrayList<>();
    for (int seconds = 1; seconds <= 500; seconds++) {
      String value = Integer.toString(seconds);
      changes.add(() -> {
        settings.asConfiguration().set(List.of(entry("timeout", value)));
        return null;
      });
    }

    try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
      for (Future<Void> change : threads.invokeAll(changes)) {
        change.get();
      }
    }

    assertThat(heard).hasSize(501).doesNotHaveDuplicates().endsWith(settings.get(TIMEOUT));
  }

  @Test
  void serversFromOneBuilderShareNothing() {
    SettingsBuilder builder = Settings.builder().set("port", "0");
    Settings first = builder.build();
    Settings second = builder.build();

    first.recordBoundPort(SettingCatalog.PORT, 7001);

    assertThat(first.asConfiguration().values()).containsEntry("port", "7001");
    assertThat(second.get(PORT)).isZero();
  }

  @Test
  void relativeFilesAreLocatedInDirButShownAsWritten(@TempDir Path directory) {
    Settings settings =
        Settings.builder().set("logfile", "a.log").set("dir", directory.toString()).build();

    assertThat(settings.locate(LOGFILE)).contains(directory.resolve("a.log"));
    assertThat(settings.locate(PIDFILE)).isEmpty();
    assertThat(settings.asConfiguration().values()).containsEntry("logfile", "a.log");
  }

  @Test
  void aPasswordIsUtf8AndDoesNotPrint() {
    Password password = Settings.builder().set("requirepass", "sé cret").build().get(REQUIREPASS);

    assertThat(password.bytes()).isEqualTo("sé cret".getBytes(UTF_8));
    assertThat(password).hasToString("(hidden)");
  }

  @Test
  void bindKnowsWildcardsAndOptionalAddresses() throws UnknownHostException {
    List<BindAddress> addresses = Settings.builder().set("bind", "*  -::*").build().get(BIND);

    assertThat(addresses)
        .containsExactly(new BindAddress("*", false), new BindAddress("::*", true));
    assertThat(addresses.get(0).resolve()).isEqualTo(InetAddress.ofLiteral("0.0.0.0"));
    assertThat(addresses.get(1).resolve()).isEqualTo(InetAddress.ofLiteral("::"));
  }
}
