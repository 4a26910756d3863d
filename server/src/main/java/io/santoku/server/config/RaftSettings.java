package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.yesOrNo;

import java.util.List;

/// The settings of a replica set. Without `raft-port`, the others are only remembered.
public final class RaftSettings {
  public static final Setting<Integer> RAFT_PORT =
      declare("raft-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for the other nodes of a replica set; 0 for a single server");

  public static final Setting<String> RAFT_PEERS =
      declare("raft-peers", text(), "")
          .startupOnly()
          .applied("HOST:PORT,... of all the nodes that found a set, or of any member to join");

  public static final Setting<Password> RAFT_SECRET =
      declare("raft-secret", Password.TYPE, "")
          .hiddenFromClients()
          .applied("What the nodes of a set must all know. It is required");

  public static final Setting<String> RAFT_BIND =
      declare("raft-bind", text(), "")
          .startupOnly()
          .applied("The one address for node traffic; by default the first of bind");

  public static final Setting<String> RAFT_ANNOUNCE =
      declare("raft-announce", text(), "")
          .startupOnly()
          .applied(
              "HOST:PORT at which the other nodes reach this one, if that is not where it listens");

  public static final Setting<Boolean> RAFT_TLS =
      declare("raft-tls", yesOrNo(), "no")
          .startupOnly()
          .applied("Whether node traffic uses TLS, with the tls- settings");

  public static final Setting<String> RAFT_ACK =
      declare("raft-ack", oneOf("majority", "leader"), "majority")
          .applied("Who has a write when it is acknowledged. With leader, a failover may lose it");

  public static final Setting<Boolean> RAFT_STALE_READS =
      declare("raft-stale-reads", yesOrNo(), "no")
          .applied("Whether a follower answers all reads without asking the leader");
  public static final Setting<Boolean> RAFT_VOTER =
      declare("raft-voter", yesOrNo(), "yes")
          .startupOnly()
          .applied("Whether this node joins its set with a vote");

  public static final Setting<Integer> RAFT_ELECTION_TIMEOUT =
      declare("raft-election-timeout", integer(100, 60_000), "500")
          .startupOnly()
          .applied(
              "Milliseconds of a leader's silence after which another is elected. A"
                  + " cluster's shards wait twice as long");

  public static final Setting<Integer> SENTINEL_PORT =
      declare("sentinel-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port on which a member of a replica set answers as a Sentinel; 0 for none");

  public static final Setting<String> SENTINEL_MASTER_NAME =
      declare("sentinel-master-name", text(), "mymaster")
          .startupOnly()
          .applied("The name under which Sentinel's clients know the set");

  public static final Setting<String> REPLICA_ANNOUNCE_IP =
      declare("replica-announce-ip", text(), "")
          .alias("slave-announce-ip")
          .applied("The host at which clients are told to reach this node");

  public static final Setting<Integer> REPLICA_ANNOUNCE_PORT =
      declare("replica-announce-port", integer(0, 65_535), "0")
          .alias("slave-announce-port")
          .applied("The Redis port that clients are told; 0 for the real one");

  public static final List<Setting<?>> ALL =
      List.of(
          RAFT_PORT,
          RAFT_PEERS,
          RAFT_SECRET,
          RAFT_BIND,
          RAFT_ANNOUNCE,
          RAFT_TLS,
          RAFT_ACK,
          RAFT_STALE_READS,
          RAFT_VOTER,
          RAFT_ELECTION_TIMEOUT,
          SENTINEL_PORT,
          SENTINEL_MASTER_NAME,
          REPLICA_ANNOUNCE_IP,
          REPLICA_ANNOUNCE_PORT);

  private RaftSettings() {}
}
