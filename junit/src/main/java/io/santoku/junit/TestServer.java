package io.santoku.junit;

import io.santoku.server.EmbeddedSetup;
import io.santoku.server.Rewinder;
import io.santoku.server.Server;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.TarantoolSettings;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/// The server that a [SantokuTest] describes, and its clock.
@SuppressWarnings("deprecation") // JUnit 5.12 closes only a CloseableResource.
final class TestServer implements AutoCloseable, ExtensionContext.Store.CloseableResource {
  private final AtomicReference<Instant> now = new AtomicReference<>(realTime());
  private final Server server;
  private final Rewinder rewinder;
  private final SantokuPorts ports;
  private final SantokuClock clock;

  /// The class loader is the test's, for its application.
  TestServer(SantokuTest description, ClassLoader loader) {
    try {
      this.server = setupOf(description, loader).start(now::get);
    } catch (IllegalArgumentException | UncheckedIOException e) {
      throw new ExtensionConfigurationException(
          "@SantokuTest cannot start its server: " + e.getMessage(), e);
    }
    this.rewinder = new Rewinder(server);
    this.ports = new SantokuPorts(server.port(), server.memcachedPort(), server.tarantoolPort());
    this.clock = new SantokuClock(now, rewinder::expireDueKeys);
  }

  SantokuPorts ports() {
    return ports;
  }

  SantokuClock clock() {
    return clock;
  }

  /// Cleans the data and resets the clock. The result undoes later changes of settings and users.
  Runnable reset() {
    // The clock first, or a key that is put back could expire by the last test's time.
    now.set(realTime());
    rewinder.restoreData();
    return rewinder.saveConfiguration();
  }

  @Override
  public void close() {
    server.close();
  }

  private static Instant realTime() {
    return Instant.now().truncatedTo(ChronoUnit.MILLIS);
  }

  private static EmbeddedSetup setupOf(SantokuTest description, ClassLoader loader) {
    var setup = new EmbeddedSetup();
    setup.listenOn(MemcachedSettings.MEMCACHED_PORT, 0);
    setup.listenOn(TarantoolSettings.TARANTOOL_PORT, 0);
    // Each loop takes time to start, and a test has no use for one on every core.
    setup.set("event-loops", "2");
    if (!description.app().isEmpty()) {
      setup.set("app", locate(description.app(), loader).toString());
    }
    for (String setting : description.settings()) {
      setup.setLine("'" + setting + "'", setting);
    }
    if (setup.hasDirectory()) {
      throw new IllegalArgumentException(
          "it keeps no files, so it takes no dir. To test durability, use Santoku.builder()");
    }
    return setup;
  }

  private static Path locate(String app, ClassLoader loader) {
    URL resource = loader.getResource(app.startsWith("/") ? app.substring(1) : app);
    if (resource != null && !resource.getProtocol().equals("file")) {
      throw new IllegalArgumentException("the app must be a file, and not in a jar: " + resource);
    }
    Path file = resource == null ? Path.of(app) : Path.of(URI.create(resource.toString()));
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException(
          "the app '%s' is neither on the class path nor at %s"
              .formatted(app, file.toAbsolutePath()));
    }
    return file.toAbsolutePath();
  }
}
