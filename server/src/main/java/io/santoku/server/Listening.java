package io.santoku.server;

import static io.santoku.server.config.HttpSettings.HTTP_PORT;
import static io.santoku.server.config.HttpSettings.HTTP_TLS_PORT;
import static io.santoku.server.config.MemcachedSettings.MEMCACHED_PORT;
import static io.santoku.server.config.MemcachedSettings.MEMCACHED_TLS_PORT;
import static io.santoku.server.config.SettingCatalog.BIND;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.TCP_BACKLOG;
import static io.santoku.server.config.SettingCatalog.UNIXSOCKET;
import static io.santoku.server.config.SettingCatalog.UNIXSOCKETPERM;
import static io.santoku.server.config.TarantoolSettings.APP;
import static io.santoku.server.config.TarantoolSettings.TARANTOOL_PORT;
import static io.santoku.server.config.TlsSettings.TLS_PORT;

import io.santoku.network.Door;
import io.santoku.network.Network;
import io.santoku.network.tls.TlsContext;
import io.santoku.network.tls.TlsException;
import io.santoku.server.config.BindAddress;
import io.santoku.server.config.ClusterSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TlsSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Opens the sockets that the settings ask for.
final class Listening {
  /// Where an application asks to listen. With no host, it is on the addresses of `bind`.
  record Wish(@Nullable String host, int port) {
    private List<BindAddress> binds(Settings settings) {
      return host == null ? settings.get(BIND) : List.of(new BindAddress(host, false));
    }
  }

  /// Opens one socket, and returns its port.
  interface Binder {
    int listen(@Nullable Supplier<TlsContext> tls, InetSocketAddress address, int backlog)
        throws IOException;
  }

  private final Settings settings;
  private final Network network;
  private final Set<Setting<Integer>> anyPorts;
  private final List<String> doors = new CopyOnWriteArrayList<>();
  private @Nullable Supplier<TlsContext> tls;

  /// The system picks the ports of `anyPorts`, whatever the settings say.
  Listening(Settings settings, Network network, Set<Setting<Integer>> anyPorts) {
    this.settings = settings;
    this.network = network;
    this.anyPorts = anyPorts;
  }

  /// Whether spaces and an application server are needed.
  boolean wantsTarantool() {
    return isWanted(TARANTOOL_PORT) || settings.get(APP).isPresent();
  }

  /// Where each door that is open can be reached, for people to read.
  String describe() {
    return doors.isEmpty() ? "none, as no port is open" : String.join("; ", doors);
  }

  /// A port in the settings prevails over the application's wish.
  void openTarantool(Door door, @Nullable Wish wish) throws IOException {
    List<String> opened =
        wish == null || isWanted(TARANTOOL_PORT)
            ? openPort(to(door), TARANTOOL_PORT, null)
            : openPort(to(door), TARANTOOL_PORT, null, wish.binds(settings), wish.port);
    note("Tarantool", List.of(), opened, List.of());
  }

  void open(Door redis, Door memcached) throws IOException {
    // First, so that a bad certificate stops the start before any client is served.
    tls =
        Stream.of(TLS_PORT, MEMCACHED_TLS_PORT, HTTP_TLS_PORT).anyMatch(this::isWanted)
            ? followTlsSettings()
            : null;
    note(
        "Redis",
        openPort(to(redis), TLS_PORT, tls),
        openPort(to(redis), PORT, null),
        openSocket(redis));
    note(
        "Memcached",
        openPort(to(memcached), MEMCACHED_TLS_PORT, tls),
        openPort(to(memcached), MEMCACHED_PORT, null),
        List.of());
    if (doors.isEmpty() && !wantsTarantool()) {
      throw new IOException("There is nowhere to listen: set port and bind, or unixsocket");
    }
  }

  boolean wantsHttp() {
    return isWanted(HTTP_PORT) || isWanted(HTTP_TLS_PORT);
  }

  /// After [#open].
  void openHttp(Binder http) throws IOException {
    note("HTTP", openPort(http, HTTP_TLS_PORT, tls), openPort(http, HTTP_PORT, null), List.of());
  }

  /// It has TLS if that is the only way to the Redis port.
  void openRouter(Door door) throws IOException {
    note(
        "Redis router",
        List.of(),
        openPort(to(door), ClusterSettings.ROUTER_PORT, tlsIfOnlyWay()),
        List.of());
  }

  /// It has TLS if the port that it tells clients of has.
  void openSentinel(Supplier<Door> door) throws IOException {
    if (isWanted(RaftSettings.SENTINEL_PORT)) {
      List<String> opened = openPort(to(door.get()), RaftSettings.SENTINEL_PORT, tlsIfOnlyWay());
      note("Sentinel", List.of(), opened, List.of());
    }
  }

  private Binder to(Door door) {
    return (tls, address, backlog) ->
        network.listeners().openTcp(network.entranceTo(door, tls), address, backlog);
  }

  private @Nullable Supplier<TlsContext> tlsIfOnlyWay() {
    return settings.get(PORT) == 0 && settings.get(TLS_PORT) != 0 ? tls : null;
  }

  private void note(String door, List<String> tls, List<String> plain, List<String> local) {
    List<String> addresses = Stream.of(tls, plain, local).flatMap(List::stream).toList();
    if (!addresses.isEmpty()) {
      doors.add(door + " on " + String.join(", ", addresses));
    }
  }

  private List<String> openSocket(Door door) throws IOException {
    Path socket = settings.locate(UNIXSOCKET).orElse(null);
    if (socket == null) {
      return List.of();
    }
    try {
      network
          .listeners()
          .openUnix(
              network.entranceTo(door, null),
              socket,
              settings.get(UNIXSOCKETPERM),
              settings.get(TCP_BACKLOG));
    } catch (IOException e) {
      throw cannotListen(socket.toString(), e);
    }
    return List.of(socket.toString());
  }

  private boolean isWanted(Setting<Integer> port) {
    return anyPorts.contains(port) || settings.get(port) != 0;
  }

  private Supplier<TlsContext> followTlsSettings() throws IOException {
    var current = new AtomicReference<TlsContext>();
    try {
      TlsSettings.follow(settings, options -> current.set(new TlsContext(options)));
    } catch (TlsException e) {
      throw new IOException("Cannot set up TLS: " + e.getMessage(), e);
    }
    return () -> Objects.requireNonNull(current.get());
  }

  private List<String> openPort(
      Binder binder, Setting<Integer> setting, @Nullable Supplier<TlsContext> tls)
      throws IOException {
    int port = anyPorts.contains(setting) ? 0 : settings.get(setting);
    return isWanted(setting) ? openPort(binder, setting, tls, settings.get(BIND), port) : List.of();
  }

  private List<String> openPort(
      Binder binder,
      Setting<Integer> setting,
      @Nullable Supplier<TlsContext> tls,
      List<BindAddress> binds,
      int wantedPort)
      throws IOException {
    boolean anyPort = wantedPort == 0;
    int port = wantedPort;
    List<String> opened = new ArrayList<>();
    for (BindAddress bind : binds) {
      String host = bind.host().contains(":") ? "[" + bind.host() + "]" : bind.host();
      try {
        var address = new InetSocketAddress(bind.resolve(), port);
        port = binder.listen(tls, address, settings.get(TCP_BACKLOG));
        opened.add(host + ":" + port + (tls == null ? "" : " (TLS)"));
      } catch (IOException e) {
        // A port that the system picked for one address may be taken on the next.
        if (!bind.optional() || (!anyPort && exists(bind))) {
          throw cannotListen(host + ":" + port, e);
        }
      }
    }
    settings.recordBoundPort(setting, opened.isEmpty() ? 0 : port);
    return List.copyOf(opened);
  }

  private static boolean exists(BindAddress bind) throws SocketException {
    try {
      InetAddress address = bind.resolve();
      InetAddress probe = bind.host().equals("::*") ? InetAddress.ofLiteral("::1") : address;
      return probe.isAnyLocalAddress() || NetworkInterface.getByInetAddress(probe) != null;
    } catch (UnknownHostException unknown) {
      return false;
    }
  }

  private static IOException cannotListen(String address, IOException cause) {
    return new IOException("Cannot listen on " + address + ": " + cause.getMessage(), cause);
  }
}
