package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.EVENT_LOOPS;
import static io.santoku.server.config.SettingCatalog.TRANSPORT;
import static java.lang.System.Logger.Level.DEBUG;

import io.santoku.engine.Store;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.network.Network;
import io.santoku.network.Transport;
import io.santoku.server.config.ClusterSettings;
import io.santoku.server.config.HttpSettings;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/// What the settings decide before there is a [Server].
final class Startup {
  private static final System.Logger LOG = System.getLogger(Server.class.getName());

  private static final List<OptionalModule> MODULES =
      List.of(
          new OptionalModule(
              "santoku-cluster",
              "/io/santoku/cluster/ReplicaSet.class",
              List.of(RaftSettings.RAFT_PORT)),
          new OptionalModule(
              "santoku-console",
              "/io/santoku/console/host/ConsoleHost.class",
              List.of(HttpSettings.HTTP_PORT, HttpSettings.HTTP_TLS_PORT)));

  private record OptionalModule(String artifact, String classFile, List<Setting<Integer>> ports) {
    boolean isPresent() {
      return Startup.class.getResource(classFile) != null;
    }
  }

  private Startup() {}

  /// Refuses ports that are served by a module which an embedding program has left out.
  static void checkModules(Settings settings, Set<Setting<Integer>> anyPorts) {
    MODULES.forEach(module -> {
      for (Setting<Integer> port : module.ports) {
        if ((anyPorts.contains(port) || settings.get(port) != 0) && !module.isPresent()) {
          throw new SettingException(
              port.name(),
              "needs io.santoku:%s:%s on the class path"
                  .formatted(module.artifact, Version.NUMBER));
        }
      }
    });
  }

  /// Refuses settings, and a directory, that are for a replica set or a cluster if this is none.
  static void checkTopology(Settings settings, boolean isMember) throws IOException {
    if (!isMember) {
      SetDirectory.refuseIfIn(settings.get(DIR));
      if (settings.get(ClusterSettings.CLUSTER_ENABLED)) {
        throw new IOException("cluster-enabled needs raft-port, raft-peers and raft-secret");
      }
      if (settings.get(RaftSettings.SENTINEL_PORT) != 0) {
        throw new IOException(
            "sentinel-port needs raft-port: only a replica set has a leader to find");
      }
    }
    if (settings.get(ClusterSettings.ROUTER_PORT) != 0
        && !settings.get(ClusterSettings.CLUSTER_ENABLED)) {
      throw new IOException(
          "router-port needs cluster-enabled: only a cluster has shards to route to");
    }
  }

  /// On the first of the allowed transports that works.
  static Network network(Settings settings, Store store) throws IOException {
    int configured = settings.get(EVENT_LOOPS);
    int loops = configured == 0 ? Runtime.getRuntime().availableProcessors() : configured;
    String wanted = settings.get(TRANSPORT);
    var candidates =
        wanted.equals("auto") ? List.of(Transport.values()) : List.of(Transport.named(wanted));
    var failure = new IOException("The transport " + wanted + " does not work on this system");
    for (Transport transport : candidates) {
      try {
        if (transport.isAvailable()) {
          return new Network(
              store,
              transport,
              loops,
              LiveSettings.clientLimits(settings),
              MemoryLimit::totalBytesOfThisProcess);
        }
      } catch (RuntimeException refused) {
        // A kernel that has io_uring may still deny its rings, as under a limit on locked memory.
        LOG.log(DEBUG, "Cannot use " + transport.label(), refused);
        failure.addSuppressed(refused);
      }
    }
    throw failure;
  }
}
