package io.santoku.server;

import static io.santoku.server.config.ClusterSettings.CLUSTER_ANNOUNCE_HOSTNAME;
import static io.santoku.server.config.ClusterSettings.CLUSTER_ANNOUNCE_IP;
import static io.santoku.server.config.ClusterSettings.CLUSTER_ANNOUNCE_PORT;
import static io.santoku.server.config.ClusterSettings.CLUSTER_ANNOUNCE_TLS_PORT;
import static io.santoku.server.config.ClusterSettings.CLUSTER_COPIES;
import static io.santoku.server.config.ClusterSettings.CLUSTER_MAX_MOVES;
import static io.santoku.server.config.ClusterSettings.CLUSTER_PREFERRED_ENDPOINT_TYPE;
import static io.santoku.server.config.ClusterSettings.CLUSTER_REPLACE_AFTER;
import static io.santoku.server.config.ClusterSettings.CLUSTER_SHARDS;
import static io.santoku.server.config.ClusterSettings.CLUSTER_ZONE;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.PORT;

import io.santoku.cluster.member.MemberOptions;
import io.santoku.cluster.placement.Profile;
import io.santoku.cluster.shard.ClusterOptions;
import io.santoku.cluster.steer.Policy;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TlsSettings;
import java.time.Duration;

/// Turns the `cluster-` settings into what a node of a cluster is told.
record ClusterSetup(Settings settings, MemberOptions member) {
  private static final int DEFAULT_SHARDS = 16;

  ClusterOptions options() {
    return new ClusterOptions(
        member,
        settings.get(DIR).resolve(SetDirectory.NAME).resolve(SetDirectory.SHARDS),
        settings.get(CLUSTER_SHARDS),
        this::policy,
        this::profile,
        this::endpointOf);
  }

  private Policy policy() {
    return new Policy(
        orElse(CLUSTER_SHARDS, DEFAULT_SHARDS),
        settings.get(CLUSTER_COPIES),
        settings.get(CLUSTER_MAX_MOVES),
        Duration.ofSeconds(settings.get(CLUSTER_REPLACE_AFTER)));
  }

  private Profile profile() {
    String ip = settings.get(CLUSTER_ANNOUNCE_IP);
    return new Profile(
        settings.get(CLUSTER_ZONE),
        ip.isEmpty() ? member.addresses().get().host() : ip,
        settings.get(CLUSTER_ANNOUNCE_HOSTNAME),
        orElse(CLUSTER_ANNOUNCE_PORT, settings.get(PORT)),
        orElse(CLUSTER_ANNOUNCE_TLS_PORT, settings.get(TlsSettings.TLS_PORT)));
  }

  /// An empty one has a client keep the host that it is using.
  private String endpointOf(Profile node) {
    return switch (settings.get(CLUSTER_PREFERRED_ENDPOINT_TYPE)) {
      case "hostname" -> node.hostname().isEmpty() ? node.ip() : node.hostname();
      case "unknown-endpoint" -> "";
      default -> node.ip();
    };
  }

  private int orElse(Setting<Integer> setting, int ifZero) {
    return settings.get(setting) == 0 ? ifZero : settings.get(setting);
  }
}
