package io.santoku.server;

import static io.santoku.server.config.RaftSettings.RAFT_ANNOUNCE;
import static io.santoku.server.config.RaftSettings.RAFT_BIND;
import static io.santoku.server.config.RaftSettings.RAFT_PEERS;
import static io.santoku.server.config.RaftSettings.RAFT_PORT;
import static io.santoku.server.config.RaftSettings.REPLICA_ANNOUNCE_IP;
import static io.santoku.server.config.RaftSettings.REPLICA_ANNOUNCE_PORT;
import static io.santoku.server.config.SettingCatalog.BIND;
import static io.santoku.server.config.SettingCatalog.PORT;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Addresses;
import io.santoku.cluster.member.Peers;
import io.santoku.server.config.BindAddress;
import io.santoku.server.config.MemcachedSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TarantoolSettings;
import io.santoku.server.config.TlsSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;

/// Where a member of a replica set listens for other nodes, what it is called, and who its peers
/// are.
record NodeAddresses(InetSocketAddress bind, PeerId self, List<PeerId> peers) {
  static NodeAddresses of(Settings settings) throws IOException {
    BindAddress bind =
        settings.get(RAFT_BIND).isEmpty()
            ? settings.get(BIND).stream().findFirst().orElse(null)
            : new BindAddress(settings.get(RAFT_BIND), false);
    if (bind == null) {
      throw new IOException("raft-port needs an address: set raft-bind or bind");
    }
    var local = new InetSocketAddress(bind.resolve(), settings.get(RAFT_PORT));
    List<PeerId> peers = parse(settings, RAFT_PEERS);
    List<PeerId> announced = parse(settings, RAFT_ANNOUNCE);
    if (announced.size() > 1) {
      throw new IOException("raft-announce takes one address");
    }
    return new NodeAddresses(
        local, announced.isEmpty() ? name(bind, local, peers) : announced.getFirst(), peers);
  }

  /// Where clients reach it, which may change as ports are opened.
  Addresses forClients(Settings settings) {
    int announcedPort = settings.get(REPLICA_ANNOUNCE_PORT);
    int port = settings.get(PORT) == 0 ? settings.get(TlsSettings.TLS_PORT) : settings.get(PORT);
    return new Addresses(
        clientHost(settings),
        announcedPort == 0 ? port : announcedPort,
        settings.get(TarantoolSettings.TARANTOOL_PORT),
        settings.get(MemcachedSettings.MEMCACHED_PORT),
        settings.get(RaftSettings.SENTINEL_PORT));
  }

  private String clientHost(Settings settings) {
    if (!settings.get(REPLICA_ANNOUNCE_IP).isEmpty()) {
      return settings.get(REPLICA_ANNOUNCE_IP);
    }
    // Nodes may talk on a network of their own.
    return settings.get(BIND).stream()
        .map(BindAddress::host)
        .findFirst()
        .filter(host -> !settings.get(RAFT_BIND).isEmpty() && !host.matches("(::)?\\*|[0.:]+"))
        .orElse(self.getIp().replaceAll("[\\[\\]]", ""));
  }

  private static List<PeerId> parse(Settings settings, Setting<String> setting) throws IOException {
    try {
      return Peers.parseAll(settings.get(setting));
    } catch (IllegalArgumentException e) {
      throw new IOException("In " + setting + ", " + e.getMessage(), e);
    }
  }

  /// As its peers know it, if they list it.
  private static PeerId name(BindAddress bind, InetSocketAddress local, List<PeerId> peers)
      throws IOException {
    for (PeerId peer : peers) {
      if (peer.getPort() == local.getPort() && isAt(peer.getIp(), local.getAddress())) {
        return peer;
      }
    }
    if (local.getAddress().isAnyLocalAddress()) {
      throw new IOException(
          "This node listens on every address, and raft-peers does not name it: set raft-announce");
    }
    return new PeerId(
        bind.host().contains(":") ? "[" + bind.host() + "]" : bind.host(), local.getPort());
  }

  private static boolean isAt(String host, InetAddress bound) throws SocketException {
    try {
      InetAddress address = InetAddress.getAllByName(host)[0];
      return bound.isAnyLocalAddress()
          ? NetworkInterface.getByInetAddress(address) != null
          : address.equals(bound);
    } catch (UnknownHostException _) {
      return false;
    }
  }
}
