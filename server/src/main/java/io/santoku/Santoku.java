package io.santoku;

import io.santoku.server.EmbeddedSetup;
import io.santoku.server.Server;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.TarantoolSettings;
import io.santoku.server.config.TlsSettings;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.Objects;

/// A server that runs inside this JVM. It is thread-safe.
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

  /// Begins to describe a server.
  ///
  /// @return a new builder, with the default settings
  public static Builder builder() {
    return new Builder();
  }

  /// Returns the TCP port for Redis clients.
  ///
  /// @return the port, or zero if it is not open
  public int port() {
    return server.port();
  }

  /// Returns the TCP port for Redis clients that use TLS.
  ///
  /// @return the port, or zero if it is not open
  public int tlsPort() {
    return server.tlsPort();
  }

  /// Returns the TCP port for Memcached clients.
  ///
  /// @return the port, or zero if it is not open
  public int memcachedPort() {
    return server.memcachedPort();
  }

  /// Returns the TCP port for Memcached clients that use TLS.
  ///
  /// @return the port, or zero if it is not open
  public int memcachedTlsPort() {
    return server.memcachedTlsPort();
  }

  /// Returns the TCP port for Tarantool clients.
  ///
  /// @return the port, or zero if it is not open
  public int tarantoolPort() {
    return server.tarantoolPort();
  }

  /// Returns the TCP port of the web console and the metrics.
  ///
  /// @return the port, or zero if it is not open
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

  /// How to start a server. By default it listens for Redis clients on a free port of the loopback
  /// interface. A builder may start many servers, and is not thread-safe.
  public static final class Builder {
    private final EmbeddedSetup setup = new EmbeddedSetup();
    private InstantSource clock = InstantSource.system();

    private Builder() {}

    /// Chooses the port for Redis clients.
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#port()] then returns
    /// @return this builder
    public Builder port(int port) {
      return listenOn(SettingCatalog.PORT, port);
    }

    /// Opens a port for Redis clients that use TLS. The certificate and the rest are
    /// [settings][#set], such as `tls-cert-file`.
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#tlsPort()] then returns
    /// @return this builder
    public Builder tlsPort(int port) {
      return listenOn(TlsSettings.TLS_PORT, port);
    }

    /// Opens a port for Memcached clients.
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#memcachedPort()] then returns
    /// @return this builder
    public Builder memcachedPort(int port) {
      return listenOn(MemcachedSettings.MEMCACHED_PORT, port);
    }

    /// Opens a port for Memcached clients that use TLS, with the settings of [#tlsPort].
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#memcachedTlsPort()] then
    ///   returns
    /// @return this builder
    public Builder memcachedTlsPort(int port) {
      return listenOn(MemcachedSettings.MEMCACHED_TLS_PORT, port);
    }

    /// Opens a port for Tarantool clients. They have no rights until the Lua file of the
    /// [setting][#set] `app` grants some.
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#tarantoolPort()] then returns
    /// @return this builder
    public Builder tarantoolPort(int port) {
      return listenOn(TarantoolSettings.TARANTOOL_PORT, port);
    }

    /// Opens a port for the web console and the metrics. It needs `io.santoku:santoku-console` on
    /// the class path.
    ///
    /// @param port a TCP port, or zero for a free one, which [Santoku#httpPort()] then returns
    /// @return this builder
    public Builder httpPort(int port) {
      return listenOn(HttpSettings.HTTP_PORT, port);
    }

    /// Replaces the clock by which keys expire and age. Network timeouts follow real time.
    ///
    /// @param clock a thread-safe clock, since the server's threads read it
    /// @return this builder
    public Builder clock(InstantSource clock) {
      this.clock = Objects.requireNonNull(clock);
      return this;
    }

    /// Gives any setting, as in a configuration file: `set("maxmemory", "100mb")`. Here, as there,
    /// a port of zero turns it off.
    ///
    /// @param name the setting's name
    /// @param values its value, in one or more words, which [#start] checks
    /// @return this builder
    public Builder set(String name, String... values) {
      setup.set(name, String.join(" ", values));
      return this;
    }

    /// Starts a server, and waits until it has loaded its data and accepts clients.
    ///
    /// @return the server, which the caller must close
    /// @throws IllegalArgumentException if a setting is unknown, has a bad value, or needs an
    ///   artifact that is not on the class path
    /// @throws UncheckedIOException if the server cannot listen, cannot load its data, or its
    ///   application fails
    public Santoku start() {
      return new Santoku(setup.start(clock));
    }

    private Builder listenOn(Setting<Integer> setting, int port) {
      setup.listenOn(setting, port);
      return this;
    }
  }
}
