package io.santoku;

import static io.santoku.server.config.SettingCatalog.APPENDONLY;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.SAVE;
import static io.santoku.server.config.TlsSettings.TLS_PORT;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.disk.NoDisk;
import io.santoku.server.Server;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TarantoolSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/// A server that runs inside this JVM.
///
/// ```java
/// try (var db = Santoku.builder().port(0).start()) {
///   var client = new Jedis("localhost", db.port());
///   ...
/// }
/// ```
///
/// Unless it is given a `dir`, it touches no file. It shares nothing with other servers, so any
/// number can run at once. Start the JVM with `--enable-native-access=ALL-UNNAMED`, or it prints a
/// warning.
public final class Santoku implements AutoCloseable {
  private final Server server;

  private Santoku(Server server) {
    this.server = server;
  }

  public static Builder builder() {
    return new Builder();
  }

  /// The TCP port on which Redis clients can connect, or zero if there is none.
  public int port() {
    return server.port();
  }

  /// The same for clients that use TLS.
  public int tlsPort() {
    return server.tlsPort();
  }

  /// The TCP port on which Memcached clients can connect, or zero if there is none.
  public int memcachedPort() {
    return server.memcachedPort();
  }

  /// The same for clients that use TLS.
  public int memcachedTlsPort() {
    return server.memcachedTlsPort();
  }

  /// The TCP port on which Tarantool clients can connect, or zero if there is none.
  public int tarantoolPort() {
    return server.tarantoolPort();
  }

  /// The TCP port of the web console and the metrics, or zero if there is none.
  public int httpPort() {
    return server.httpPort();
  }

  /// Disconnects all clients, ends the server's threads and frees its memory. It returns when that
  /// is done, and does nothing the second time.
  ///
  /// @throws UncheckedIOException if it has a `dir`, and could not save its latest writes there
  @Override
  public void close() {
    server.close();
  }

  /// How to start a server. By default it listens on a free port of the loopback interface.
  public static final class Builder {
    private final List<Map.Entry<String, String>> settings = new ArrayList<>();
    private final Set<Setting<Integer>> anyPorts = new HashSet<>(Set.of(PORT));
    private InstantSource clock = InstantSource.system();

    private Builder() {}

    /// The TCP port for Redis clients. Zero picks a free one.
    public Builder port(int port) {
      return listenOn(PORT, port);
    }

    /// Opens a port for Redis clients that use TLS. Zero picks a free one. The certificate and the
    /// rest are [settings][#set], such as `tls-cert-file`.
    public Builder tlsPort(int port) {
      return listenOn(TLS_PORT, port);
    }

    /// Opens a port for Memcached clients. Zero picks a free one.
    public Builder memcachedPort(int port) {
      return listenOn(MemcachedSettings.MEMCACHED_PORT, port);
    }

    /// The same for Memcached clients that use TLS, with the settings of [#tlsPort].
    public Builder memcachedTlsPort(int port) {
      return listenOn(MemcachedSettings.MEMCACHED_TLS_PORT, port);
    }

    /// Opens a port for Tarantool clients. Zero picks a free one. They have no rights until the Lua
    /// file of the [setting][#set] `app` grants some.
    public Builder tarantoolPort(int port) {
      return listenOn(TarantoolSettings.TARANTOOL_PORT, port);
    }

    /// Opens a port for the web console and the metrics. Zero picks a free one. It needs
    /// `santoku-console` on the class path.
    public Builder httpPort(int port) {
      return listenOn(HttpSettings.HTTP_PORT, port);
    }

    /// The clock by which keys expire and age. The server's threads read it, so it must be
    /// thread-safe. Network timeouts follow real time.
    public Builder clock(InstantSource clock) {
      this.clock = Objects.requireNonNull(clock);
      return this;
    }

    /// Any setting, as in a configuration file: `set("maxmemory", "100mb")`. Here, as there, a port
    /// of zero turns it off.
    public Builder set(String name, String... values) {
      settings.add(Map.entry(name, String.join(" ", values)));
      anyPorts.removeIf(port -> port.name().equalsIgnoreCase(name));
      return this;
    }

    /// Returns once the server has loaded its data and accepts clients.
    ///
    /// @throws IllegalArgumentException if a setting is unknown or has a bad value
    /// @throws UncheckedIOException if the server cannot listen, or cannot load its data
    public Santoku start() {
      try {
        var builder = Settings.builder();
        boolean hasDirectory =
            settings.stream().anyMatch(setting -> setting.getKey().equalsIgnoreCase("dir"));
        if (!hasDirectory) {
          builder.set("appendonly", "no").set("save", "");
        }
        settings.forEach(setting -> builder.set(setting.getKey(), setting.getValue()));
        Settings built = builder.build();
        if (!hasDirectory && (built.get(APPENDONLY) || !built.get(SAVE).isEmpty())) {
          throw new IllegalArgumentException("appendonly and save need a dir to write to");
        } else if (!hasDirectory && built.get(RaftSettings.RAFT_PORT) != 0) {
          throw new IllegalArgumentException("raft-port needs a dir to write to");
        }
        Disk disk = hasDirectory ? new LocalDisk(built.get(DIR)) : new NoDisk();
        return new Santoku(Server.start(built, clock, disk, anyPorts));
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }

    private Builder listenOn(Setting<Integer> setting, int port) {
      set(setting.name(), Integer.toString(port));
      if (port == 0) {
        anyPorts.add(setting);
      }
      return this;
    }
  }
}
