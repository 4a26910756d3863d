package io.santoku.fault;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/// [Scenario]s in which an operator changes the members or the leader.
final class Handovers {
  /// Long enough to stop a successor before it is told to lead, and too short for an election.
  private static final int DELAY_MILLIS = 120;

  private Handovers() {}

  /// The majority replaces a node that is cut off, while that one is asked to remove another. It is
  /// then let back in, knowing nothing.
  static void replaceIsolatedNode(Trial trial) throws IOException {
    Proxies proxies = trial.nodes.proxies;
    Node leader = trial.leader();
    Node leaver = trial.random.nextBoolean() ? leader : trial.followersOf(leader).getFirst();
    Node other = trial.followersOf(leaver).getFirst();
    Node newcomer = trial.startNewcomer();
    proxies.isolate(leaver);
    leaver.ask("RAFT", "REMOVE", proxies.addressOf(other));
    if (trial.random.nextBoolean()) {
      order(trial, "REPLACE", leaver, newcomer);
    }
    // These change nothing after that, unless its leader was deposed halfway.
    order(trial, "ADD", newcomer);
    order(trial, "REMOVE", leaver);
    trial.awaitWrites();
    proxies.heal();
    trial.awaitWrites();
    trial.awaitRefusals(leaver);
    trial.nodes.noteReplacement(leaver, newcomer);
  }

  /// With no write since the change, Raft drops its log beyond the last entry that holds data.
  static void deposeAfterChangeAndSnapshots(Trial trial) throws IOException {
    Node leader = trial.leader();
    Node leaver = trial.followersOf(leader).getFirst();
    Node newcomer = trial.startNewcomer();
    order(trial, "ADD", newcomer);
    trial.whileClientsRest(() -> {
      leader.ask("RAFT", "REMOVE", trial.nodes.proxies.addressOf(leaver));
      leader.ask("SAVE");
      leader.ask("SAVE");
    });
    order(trial, "REMOVE", leaver);
    trial.nodes.noteReplacement(leaver, newcomer);
    Partitions.isolateLeader(trial);
  }

  static void transfer(Trial trial) {
    Node leader = trial.leader();
    trial.await(
        "another node leads",
        () -> {
          leader.ask("FAILOVER");
          return !trial.leader().equals(leader);
        });
  }

  /// First to one that is paused already, and then to one that is paused at the last moment.
  static void transferToPausedNode(Trial trial) {
    Node leader = trial.leader();
    Node successor = trial.followersOf(leader).getFirst();
    successor.pause();
    failOver(leader, successor);
    trial.awaitWrites();
    successor.run();

    long handovers = leader.timesSaid("Handing over");
    trial.nodes.proxies.link(leader, successor).delay(DELAY_MILLIS);
    trial.await(
        "the handover begins",
        () -> {
          failOver(leader, successor);
          return leader.timesSaid("Handing over") > handovers || !trial.leader().equals(leader);
        });
    successor.pause();
    trial.linger(1000);
    trial.awaitWrites();
  }

  private static void failOver(Node leader, Node successor) {
    leader.ask("FAILOVER", "TO", "127.0.0.1", successor.port, "TIMEOUT", 2000);
  }

  /// Repeats a change until a leader says that it has been made.
  private static void order(Trial trial, String change, Node... subjects) {
    List<String> addresses = Stream.of(subjects).map(trial.nodes.proxies::addressOf).toList();
    Object[] command = Command.of("RAFT", change, addresses).words().toArray();
    trial.await(
        "the set obeys " + change,
        () -> trial.nodes.running().stream().anyMatch(node -> obeys(node, command)));
  }

  private static boolean obeys(Node node, Object[] change) {
    Resp reply = node.ask(change);
    if (reply.text().endsWith("send it FAILOVER first")) {
      node.ask("FAILOVER");
    }
    return !reply.isError() || reply.text().endsWith("is not a member");
  }
}
