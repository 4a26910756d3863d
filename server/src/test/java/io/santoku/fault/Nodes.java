package io.santoku.fault;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A replica set or a cluster of real processes, and the network between them.
final class Nodes implements AutoCloseable {
  /// Below the ports of outgoing connections, one of which might take that of a node that is down.
  private static final int FIRST_PORT = Integer.getInteger("fault.firstPort", 7600);

  static final String CLUSTER = "cluster-enabled yes";

  private static final int LOG_LINES = 40;

  final Proxies proxies = new Proxies();

  private final Path directory;
  private final List<String> settings;
  private final List<Node> everyNode = new ArrayList<>();
  private final List<Node> members = new ArrayList<>();
  private int nextPort = FIRST_PORT;

  Nodes(Path directory, List<String> settings) {
    this.directory = directory;
    this.settings = settings;
  }

  void form(int size) throws IOException {
    while (members.size() < size) {
      members.add(newNode());
    }
    for (Node node : members) {
      start(node, members.stream().map(proxies::addressOf).collect(joining(",")));
    }
  }

  /// Starts a node that waits to be added.
  Node startNewcomer() throws IOException {
    Node node = newNode();
    start(node, "");
    return node;
  }

  /// Starts a node that joins by itself.
  Node startJoiner() throws IOException {
    Node node = newNode();
    start(node, proxies.addressOf(members.getFirst()));
    members.add(node);
    return node;
  }

  /// By the address that the others know it by.
  Optional<Node> named(String address) {
    return members.stream().filter(node -> proxies.addressOf(node).equals(address)).findFirst();
  }

  /// Notes a change that the set has made, and stops the node that has left.
  void noteReplacement(Node leaver, Node newcomer) {
    members.set(members.indexOf(leaver), newcomer);
    leaver.kill();
  }

  List<Node> members() {
    return List.copyOf(members);
  }

  List<Node> without(List<Node> excluded) {
    return members.stream().filter(node -> !excluded.contains(node)).toList();
  }

  /// Members or not.
  List<Node> running() {
    return everyNode.stream().filter(Node::isRunning).toList();
  }

  List<Node> crashed() {
    return everyNode.stream().filter(Node::hasEndedByItself).toList();
  }

  /// Undoes every fault.
  void restore() {
    proxies.heal();
    members.forEach(Node::run);
  }

  String latestLogs() {
    var text = new StringBuilder();
    for (Node node : everyNode) {
      List<String> lines = node.output();
      text.append("\n--- ")
          .append(node)
          .append(" at ")
          .append(proxies.addressOf(node))
          .append("\n");
      text.append(
          String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size())));
    }
    return text.toString();
  }

  @Override
  public void close() {
    try (proxies) {
      everyNode.forEach(Node::close);
    }
  }

  private Node newNode() throws IOException {
    String name = "node" + (everyNode.size() + 1);
    var node =
        new Node(
            name,
            directory.resolve(name),
            freePort(),
            freePort(),
            settings.contains(CLUSTER) ? freePort() : 0);
    everyNode.add(node);
    proxies.add(node);
    return node;
  }

  private void start(Node node, String peers) throws IOException {
    var lines = new ArrayList<>(settings);
    lines.add("raft-peers \"" + peers + "\"");
    lines.add("raft-announce " + proxies.addressOf(node));
    lines.add("raft-secret only-for-the-fault-test");
    lines.add("auto-aof-rewrite-min-size 256kb");
    // Twice the default, lest a busy machine hold elections all the time.
    lines.add("raft-election-timeout 1000");
    node.configure(lines);
    node.run();
  }

  private int freePort() throws IOException {
    while (true) {
      try (var probe = new ServerSocket(nextPort++, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        // Try the next.
      }
    }
  }
}
