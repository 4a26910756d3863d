package io.santoku.redis.cluster;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Topology;
import io.santoku.redis.protocol.Reply;
import java.util.ArrayList;
import java.util.List;

/// A [Topology] in the replies that Redis's clients read: every node is a master, of the slots that
/// it leads, and has no replicas.
///
/// Followers are left out because clients keep one role for each node. Some would take a node that
/// follows any shard for a replica, and pass it over when they scan or flush all the masters.
final class SlotMap {
  private record Range(int first, int last, ClusterNode leader) {
    int size() {
      return last - first + 1;
    }
  }

  private final Topology topology;
  private final boolean isForTls;
  private final List<Range> ranges = new ArrayList<>();

  SlotMap(Topology topology, boolean isForTls) {
    this.topology = topology;
    this.isForTls = isForTls;
    int count = topology.shards().size();
    for (int number = 0; number < count; number++) {
      ClusterNode leader = topology.copiesOf(number).leader();
      if (leader != null) {
        var shard = new Shard(number, count);
        add(new Range(shard.firstSlot(), shard.lastSlot(), leader));
      }
    }
  }

  void replySlots(Reply reply) {
    reply.array(ranges.size());
    for (Range range : ranges) {
      reply.array(3);
      reply.integer(range.first);
      reply.integer(range.last);
      reply.array(4);
      reply.bulk(range.leader.host());
      reply.integer(range.leader.redisPortFor(isForTls));
      reply.bulk(range.leader.id());
      reply.map(0);
    }
  }

  /// What Redis calls a shard is a master with all its slots.
  void replyShards(Reply reply) {
    reply.array(topology.nodes().size());
    for (ClusterNode node : topology.nodes()) {
      List<Range> own = rangesOf(node);
      reply.map(2);
      reply.bulk("slots");
      reply.array(2L * own.size());
      for (Range range : own) {
        reply.integer(range.first);
        reply.integer(range.last);
      }
      reply.bulk("nodes");
      reply.array(1);
      describe(node, reply);
    }
  }

  String nodes() {
    var text = new StringBuilder();
    for (ClusterNode node : topology.nodes()) {
      int port = node.redisPortFor(isForTls);
      String raftPort = node.name().substring(node.name().lastIndexOf(':') + 1);
      text.append(node.id() + " " + node.host() + ":" + port + "@" + raftPort)
          .append(node.id().equals(topology.self().id()) ? " myself,master" : " master")
          .append(node.isAlive() ? "" : ",fail")
          .append(port == 0 ? ",noaddr" : "")
          .append(" - 0 0 " + topology.epoch())
          .append(node.isAlive() ? " connected" : " disconnected");
      for (Range range : rangesOf(node)) {
        text.append(" " + range.first + "-" + range.last);
      }
      text.append('\n');
    }
    return text.toString();
  }

  String info() {
    int assigned = ranges.stream().mapToInt(Range::size).sum();
    int served =
        ranges.stream().filter(range -> range.leader.isAlive()).mapToInt(Range::size).sum();
    return String.join(
        "\r\n",
        "cluster_state:" + (served == Slots.COUNT ? "ok" : "fail"),
        "cluster_slots_assigned:" + assigned,
        "cluster_slots_ok:" + served,
        "cluster_slots_pfail:0",
        "cluster_slots_fail:" + (assigned - served),
        "cluster_known_nodes:" + topology.nodes().size(),
        "cluster_size:" + ranges.stream().map(range -> range.leader.id()).distinct().count(),
        "cluster_current_epoch:" + topology.epoch(),
        "cluster_my_epoch:" + topology.epoch(),
        // Those of Redis's gossip, of which there is none.
        "cluster_stats_messages_sent:0",
        "cluster_stats_messages_received:0",
        "total_cluster_links_buffer_limit_exceeded:0",
        "");
  }

  private void add(Range range) {
    boolean continues =
        !ranges.isEmpty()
            && ranges.getLast().last + 1 == range.first
            && ranges.getLast().leader.id().equals(range.leader.id());
    ranges.add(continues ? new Range(ranges.removeLast().first, range.last, range.leader) : range);
  }

  private List<Range> rangesOf(ClusterNode node) {
    return ranges.stream().filter(range -> range.leader.id().equals(node.id())).toList();
  }

  private static void describe(ClusterNode node, Reply reply) {
    reply.map(6L + Integer.signum(node.redisPort()) + Integer.signum(node.redisTlsPort()));
    reply.field("id", node.id());
    if (node.redisPort() != 0) {
      reply.field("port", node.redisPort());
    }
    if (node.redisTlsPort() != 0) {
      reply.field("tls-port", node.redisTlsPort());
    }
    reply.field("ip", node.host());
    reply.field("endpoint", node.host());
    reply.field("role", "master");
    reply.field("replication-offset", 0);
    reply.field("health", node.isAlive() ? "online" : "fail");
  }
}
