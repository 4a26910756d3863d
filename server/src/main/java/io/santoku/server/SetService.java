package io.santoku.server;

import static io.santoku.server.config.RaftSettings.RAFT_ACK;
import static io.santoku.server.config.RaftSettings.RAFT_ELECTION_TIMEOUT;
import static io.santoku.server.config.RaftSettings.RAFT_SECRET;
import static io.santoku.server.config.RaftSettings.RAFT_STALE_READS;
import static io.santoku.server.config.RaftSettings.RAFT_TLS;
import static io.santoku.server.config.RaftSettings.RAFT_VOTER;
import static io.santoku.server.config.SettingCatalog.DATABASES;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.FORCE_RECOVERY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.cluster.Broadcast;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.member.FormerData;
import io.santoku.cluster.member.MemberOptions;
import io.santoku.cluster.replica.Replica;
import io.santoku.cluster.replica.SharedClients;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.engine.Engine;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.engine.shard.Shard;
import io.santoku.network.Network;
import io.santoku.network.tls.TlsContext;
import io.santoku.network.tls.TlsException;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.ReplicaSetControl;
import io.santoku.redis.sentinel.SentinelDoor;
import io.santoku.server.config.ClusterSettings;
import io.santoku.server.config.DatabaseSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TlsSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A server's part in a replica set. Only a server with `raft-port` loads this, and so Raft.
final class SetService {
  private final Settings settings;
  private final MemberOptions options;
  private final ReplicaSet set;
  private final SetControl control;
  private final SentinelService sentinel;

  SetService(Settings settings, Engine engine, Disk disk) throws IOException {
    if (settings.get(RAFT_SECRET).isEmpty()) {
      throw new IOException("raft-port needs raft-secret, which all the nodes of a set share");
    }
    if (!settings.get(RaftSettings.SENTINEL_MASTER_NAME).matches("[!-~]{1,100}")) {
      throw new IOException("sentinel-master-name must be one word of up to 100 ASCII characters");
    }
    this.settings = settings;
    NodeAddresses node = NodeAddresses.of(settings);
    this.options =
        new MemberOptions(
            node.self(),
            node.peers(),
            settings.get(RAFT_VOTER),
            Duration.ofMillis(settings.get(RAFT_ELECTION_TIMEOUT)),
            () -> node.forClients(settings));
    String secret = new String(settings.get(RAFT_SECRET).bytes(), ISO_8859_1);
    var transport = new NodeTransport(node.bind(), node.self(), secret, tls(settings));
    followCertificates(settings, transport);
    Path directory = settings.get(DIR).resolve(SetDirectory.NAME);
    var replica =
        settings.get(ClusterSettings.CLUSTER_ENABLED)
            ? new Replica(engine, Shard.home(), directory)
            : new Replica(
                engine, settings.get(DATABASES), DatabaseSettings.nonDurable(settings), directory);
    this.set =
        new ReplicaSet(
            replica,
            transport,
            options,
            settings.get(DIR),
            reader -> lendFormerData(settings, engine.clock(), disk, reader),
            LiveSettings.durabilityPolicy(settings));
    this.control = new SetControl(set);
    this.sentinel = new SentinelService(settings, set);
    settings.follow(RAFT_ACK, ack -> replica.setAsynchronous(ack.equals("leader")));
  }

  ReplicaSet set() {
    return set;
  }

  MemberOptions options() {
    return options;
  }

  Persistence persistence() {
    return set;
  }

  ReplicaSetControl control() {
    return control;
  }

  /// Before any port opens.
  void attach(Network network, RedisDoor door) {
    if (set.store().shard() == null) {
      set.serveThrough(network, connection -> !SentinelDoor.serves(connection));
    } else {
      set.replica().setClients(new SharedClients(network, set.store()));
    }
    settings.follow(RAFT_STALE_READS, network::setAllowsStaleReads);
    door.acl().shareThrough(set.store());
    var broadcast = new Broadcast("publish", set.transport(), set.membership());
    broadcast.setReceiver(door.relayThrough(broadcast::send)::receive);
    // To Redis's clients, every node of a cluster is a master with no replicas.
    if (set.store().shard() == null) {
      door.replication().add(new SetReplication(set));
    }
  }

  /// Only once the data is loaded, since some clients ask no further than the first that answers.
  void openSentinel(Listening listening, Network network, RedisDoor door) throws IOException {
    listening.openSentinel(() -> sentinel.newDoor(network, door));
  }

  /// Before the network closes.
  void stepAside() {
    set.stepAside();
    sentinel.close();
  }

  private static @Nullable TlsContext tls(Settings settings) throws IOException {
    try {
      return settings.get(RAFT_TLS) ? new TlsContext(TlsSettings.read(settings)) : null;
    } catch (TlsException e) {
      throw new IOException("Cannot set up raft-tls: " + e.getMessage(), e);
    }
  }

  private static void followCertificates(Settings settings, NodeTransport transport) {
    if (settings.get(RAFT_TLS)) {
      TlsSettings.followChanges(settings, options -> transport.setTls(new TlsContext(options)));
    }
  }

  /// Recovers a single server's files in an engine of their own, and starts no log.
  private static void lendFormerData(
      Settings settings, InstantSource clock, Disk disk, FormerData.Reader reader)
      throws IOException {
    if (Listing.of(disk).readable().isEmpty()) {
      return;
    }
    var readOnly = new DurabilityPolicy(false, SyncMode.ALWAYS, List.of(), 0, 0, 1, false);
    try (var engine = new Engine(clock)) {
      var single =
          new Durability(
              engine,
              settings.get(DATABASES),
              DatabaseSettings.nonDurable(settings),
              disk,
              readOnly);
      try {
        single.recover(settings.get(FORCE_RECOVERY));
        reader.read(single.store());
      } finally {
        single.close(ShutdownMode.SAVE_CACHE);
      }
    }
  }
}
