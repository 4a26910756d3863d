package io.santoku.redis.sentinel;

import io.santoku.redis.sentinel.Topology.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// What a Sentinel would publish as it saw one [Topology] become another.
final class Events {
  private final List<String> lines = new ArrayList<>();
  private final String masterLabel;

  private Events(String name, Node master) {
    masterLabel = name + " " + master.address();
  }

  /// Each is a channel, a space and the message.
  static List<String> between(String name, Topology before, Topology after) {
    Node master = after.master();
    if (master == null) {
      return List.of();
    }
    var events = new Events(name, master);
    if (after.epoch() > before.epoch()) {
      events.lines.add("+new-epoch " + after.epoch());
    }
    Node old = before.master();
    boolean isSwitch = old == null || !old.address().equals(master.address());
    if (isSwitch) {
      // The first leader is announced too, for the clients that have asked in vain.
      String from = (old == null ? master : old).address();
      events.lines.add("+switch-master " + name + " " + from + " " + master.address());
    } else if (old != null && old.isDown() != master.isDown()) {
      events.lines.add((master.isDown() ? "+" : "-") + "sdown master " + events.masterLabel);
    }
    events.compare(
        "slave",
        isSwitch ? List.of() : before.replicas(),
        after.replicas(),
        node -> node.host() + ":" + node.port() + " " + node.address());
    events.compare(
        "sentinel",
        before.otherSentinels(),
        after.otherSentinels(),
        node -> node.id() + " " + node.host() + " " + node.sentinelPort());
    return events.lines;
  }

  private void compare(
      String kind, List<Node> before, List<Node> after, Function<Node, String> label) {
    for (Node node : after) {
      String subject = kind + " " + label.apply(node) + " @ " + masterLabel;
      Node old =
          before.stream()
              .filter(known -> label.apply(known).equals(label.apply(node)))
              .findFirst()
              .orElse(null);
      if (old == null) {
        lines.add("+" + kind + " " + subject);
      }
      if (node.isDown() != (old != null && old.isDown())) {
        lines.add((node.isDown() ? "+" : "-") + "sdown " + subject);
      }
    }
  }
}
