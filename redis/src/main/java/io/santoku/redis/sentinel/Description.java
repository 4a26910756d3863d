package io.santoku.redis.sentinel;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.sentinel.Topology.Node;
import java.util.ArrayList;
import java.util.List;

/// One [Topology] as Sentinel's replies give it, with Sentinel's fields in Sentinel's order. Those
/// about machinery that does not exist here are constant.
///
/// @param showsOffsets false for a client that owes a password, as they tell how much is written
record Description(SentinelHost host, Topology topology, Reply reply, boolean showsOffsets) {
  void masters() {
    reply.array(topology.master() == null ? 0 : 1);
    if (topology.master() != null) {
      master();
    }
  }

  void master() {
    Node master = topology.master();
    if (master == null) {
      throw new ErrorReply("NOMASTER This node has not heard of a leader yet");
    }
    List<Object> fields = server(host.masterName(), master, "master");
    fields.addAll(List.of("config-epoch", topology.epoch()));
    fields.addAll(List.of("num-slaves", topology.replicas().size()));
    fields.addAll(List.of("num-other-sentinels", topology.otherSentinels().size()));
    fields.addAll(List.of("quorum", topology.quorum()));
    fields.addAll(List.of("failover-timeout", SentinelHost.FAILOVER_TIMEOUT_MILLIS));
    fields.addAll(List.of("parallel-syncs", Math.max(topology.replicas().size(), 1)));
    write(fields);
  }

  void replicas() {
    Node master = topology.master();
    reply.array(topology.replicas().size());
    for (Node node : topology.replicas()) {
      List<Object> fields = server(node.host() + ":" + node.port(), node, "slave");
      fields.addAll(List.of("master-link-down-time", 0));
      fields.addAll(List.of("master-link-status", node.followsMaster() ? "ok" : "err"));
      fields.addAll(List.of("master-host", master == null ? "?" : master.host()));
      fields.addAll(List.of("master-port", master == null ? 0 : master.port()));
      fields.addAll(List.of("slave-priority", node.isVoter() ? 100 : 0));
      fields.addAll(List.of("slave-repl-offset", showsOffsets ? node.offset() : 0));
      fields.addAll(List.of("replica-announced", 1));
      write(fields);
    }
  }

  void sentinels() {
    reply.array(topology.otherSentinels().size());
    for (Node node : topology.otherSentinels()) {
      List<Object> fields = instance(node.id(), node, node.sentinelPort(), "sentinel");
      fields.addAll(List.of("last-hello-message", node.silentMillis()));
      fields.addAll(List.of("voted-leader", "?", "voted-leader-epoch", 0));
      write(fields);
    }
  }

  void quorum() {
    long usable =
        topology.nodes().stream().filter(node -> node.isVoter() && !node.isDown()).count();
    if (usable < topology.quorum()) {
      throw new ErrorReply(
          ("NOQUORUM " + usable + " usable Sentinels. Not enough available Sentinels to reach the")
              + " majority and authorize a failover");
    }
    reply.status(
        "OK " + usable + " usable Sentinels. Quorum and failover authorization can be reached");
  }

  String infoSection() {
    Node master = topology.master();
    String text =
        ("# Sentinel\r\nsentinel_masters:" + (master == null ? 0 : 1) + "\r\n")
            + "sentinel_tilt:0\r\nsentinel_tilt_since_seconds:-1\r\nsentinel_total_tilt:0\r\n"
            + "sentinel_running_scripts:0\r\nsentinel_scripts_queue_length:0\r\n"
            + "sentinel_simulate_failure_flags:0\r\n";
    return master == null
        ? text
        : text
            + ("master0:name="
                + host.masterName()
                + ",status="
                + (master.isDown() ? "sdown" : "ok"))
            + (",address=" + master.host() + ":" + master.port())
            + (",slaves=" + topology.replicas().size())
            + (",sentinels=" + (topology.otherSentinels().size() + 1) + "\r\n");
  }

  private List<Object> server(String name, Node node, String role) {
    List<Object> fields = instance(name, node, node.port(), role);
    fields.addAll(List.of("info-refresh", node.silentMillis()));
    fields.addAll(List.of("role-reported", role, "role-reported-time", node.silentMillis()));
    return fields;
  }

  private List<Object> instance(String name, Node node, int port, String kind) {
    var fields = new ArrayList<Object>(List.of("name", name, "ip", node.host(), "port", port));
    fields.addAll(List.of("runid", node.id(), "flags", (node.isDown() ? "s_down," : "") + kind));
    fields.addAll(List.of("link-pending-commands", 0, "link-refcount", 1, "last-ping-sent", 0));
    fields.addAll(List.of("last-ok-ping-reply", node.silentMillis()));
    fields.addAll(List.of("last-ping-reply", node.silentMillis()));
    fields.addAll(List.of("down-after-milliseconds", host.downAfterMillis()));
    return fields;
  }

  private void write(List<Object> namesAndValues) {
    reply.map(namesAndValues.size() / 2);
    namesAndValues.forEach(item -> reply.bulk(item.toString()));
  }
}
