package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.engine.shard.Shard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The settings of a sharded cluster, which needs the [RaftSettings] too.
public final class ClusterSettings {
  public static final Setting<Boolean> CLUSTER_ENABLED =
      declare("cluster-enabled", yesOrNo(), "no")
          .startupOnly()
          .applied(
              "Whether this is a node of a sharded cluster. It needs raft-port, and refuses"
                  + " sentinel-port, replicaof, db-durable, memcached-db, raft-ack leader and"
                  + " raft-voter no");
  public static final Setting<Integer> CLUSTER_SHARDS =
      declare("cluster-shards", integer(0, Shard.MAX_COUNT), "0")
          .startupOnly()
          .applied("How many shards a new cluster has, for good; 0 for 16");

  public static final Setting<Integer> CLUSTER_COPIES =
      declare("cluster-copies", integer(1, 9), "3")
          .startupOnly()
          .applied(
              "How many copies of each shard a new cluster keeps. CLUSTER SET-COPIES"
                  + " changes it later");

  public static final Setting<String> CLUSTER_ZONE =
      declare("cluster-zone", text(), "")
          .applied("This node's rack or zone; a shard's copies are spread over zones");

  public static final Setting<Integer> CLUSTER_REPLACE_AFTER =
      declare("cluster-replace-after", integer(0, Integer.MAX_VALUE), "300")
          .applied("Seconds of a node's silence after which its copies are replaced; 0 for never");

  public static final Setting<Integer> CLUSTER_MAX_MOVES =
      declare("cluster-max-moves", integer(0, 64), "4")
          .applied("How many copies may be on the move at once; 0 to begin no move");

  public static final Setting<String> CLUSTER_ANNOUNCE_IP =
      declare("cluster-announce-ip", text(), "")
          .applied("The address at which a cluster's clients are told to reach this node");

  public static final Setting<String> CLUSTER_ANNOUNCE_HOSTNAME =
      declare("cluster-announce-hostname", text(), "")
          .applied(
              "The host name that clients are told, if cluster-preferred-endpoint-type is"
                  + " hostname");

  public static final Setting<Integer> CLUSTER_ANNOUNCE_PORT =
      declare("cluster-announce-port", integer(0, 65_535), "0")
          .applied("The Redis port that clients are told; 0 for the real one");

  public static final Setting<Integer> CLUSTER_ANNOUNCE_TLS_PORT =
      declare("cluster-announce-tls-port", integer(0, 65_535), "0")
          .applied("The TLS port that clients are told; 0 for the real one");

  public static final Setting<String> CLUSTER_PREFERRED_ENDPOINT_TYPE =
      declare("cluster-preferred-endpoint-type", oneOf("ip", "hostname", "unknown-endpoint"), "ip")
          .applied(
              "What this node's redirects and maps give for a node: its address, its host"
                  + " name if it has one, or with unknown-endpoint only its port");
  public static final Setting<Integer> ROUTER_PORT =
      declare("router-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied(
              "TCP port on which a cluster serves Redis clients that know nothing of"
                  + " clusters; 0 for none");

  public static final List<Setting<?>> ALL =
      List.of(
          CLUSTER_ENABLED,
          CLUSTER_SHARDS,
          CLUSTER_COPIES,
          CLUSTER_ZONE,
          CLUSTER_REPLACE_AFTER,
          CLUSTER_MAX_MOVES,
          CLUSTER_ANNOUNCE_IP,
          CLUSTER_ANNOUNCE_HOSTNAME,
          CLUSTER_ANNOUNCE_PORT,
          CLUSTER_ANNOUNCE_TLS_PORT,
          CLUSTER_PREFERRED_ENDPOINT_TYPE,
          ROUTER_PORT);

  /// They are shown among other words, in replies such as `MOVED`.
  private static final List<Setting<String>> SINGLE_WORDS =
      List.of(CLUSTER_ZONE, CLUSTER_ANNOUNCE_IP, CLUSTER_ANNOUNCE_HOSTNAME);

  private ClusterSettings() {}

  /// Throws if a setting's value makes no sense in a cluster.
  static void check(Setting<?> setting, Values values) throws BadValueException {
    if (!values.get(CLUSTER_ENABLED)) {
      return;
    } else if (SINGLE_WORDS.contains(setting)
        && !values.print(setting).matches("[\\w.:%-]{0,255}")) {
      throw new BadValueException("it may have up to 255 letters, digits and any of . : % - _");
    }
    String obstacle = obstacleTo(setting);
    if (obstacle != null && !values.get(setting).equals(setting.defaultValue())) {
      throw new BadValueException("it cannot be used with cluster-enabled, since " + obstacle);
    }
  }

  /// Null unless a cluster needs the default.
  private static @Nullable String obstacleTo(Setting<?> setting) {
    return switch (setting.name()) {
      case "sentinel-port" -> "a cluster has no one leader to find";
      case "replicaof" -> "a node of a cluster follows no other server";
      case "db-durable", "memcached-db" -> "a cluster has one database, which is durable";
      case "raft-ack" -> "shards change leaders as they move, which must lose no write";
      case "raft-voter" -> "a cluster chooses its voters by itself";
      default -> null;
    };
  }
}
