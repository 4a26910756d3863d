package io.santoku.fault;

import static java.util.concurrent.CompletableFuture.runAsync;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/// [Scenario]s that take much data.
final class Floods {
  /// Together more than a leader lets wait, and with values of many entries each.
  private static final List<Flood> OVERLOAD =
      List.of(
          new Flood("small:", 5000, 100),
          new Flood("medium:", 300, 20_000),
          new Flood("large:", 10, 700_000),
          new Flood("huge:", 3, 4_000_000));

  private static final Flood BALLAST = new Flood("ballast:", 100, 10_000);

  /// A node keeps the log since its snapshot before last, and one may be under way already.
  private static final int SNAPSHOTS_TO_DROP_THE_LOG = 3;

  private static final int PART_OF_A_SNAPSHOT_BYTES = 200_000;

  private record Installation(Node sender, Node receiver) {}

  private Floods() {}

  /// The first wave meets slow followers, and the second a leader that is cut off amid it.
  static void overload(Trial trial) {
    Node leader = trial.leader();
    for (Node follower : trial.followersOf(leader)) {
      trial.nodes.proxies.link(leader, follower).slowTo(trial.random.nextInt(4000, 16_000));
    }
    pourAll(leader, trial.random.nextLong()).join();

    leader = trial.leader();
    CompletableFuture<Void> wave = pourAll(leader, trial.random.nextLong());
    trial.linger(1500);
    trial.nodes.proxies.isolate(leader);
    wave.join();
    trial.awaitWrites();
    trial.nodes.restore();
    trial.awaitIdenticalReplicas();

    // Later scenarios would be slow with so much.
    for (Flood flood : OVERLOAD) {
      trial.await(
          "keys are deleted", () -> !trial.leader().ask("DELPREFIX", flood.prefix()).isError());
    }
  }

  static void killSnapshotReceiver(Trial trial) {
    Installation installation = beginInstallation(trial);
    installation.receiver.kill();
  }

  static void killSnapshotSender(Trial trial) {
    Installation installation = beginInstallation(trial);
    installation.sender.kill();
    trial.nodes.proxies.heal();
    // With three nodes, this takes the receiver, and so a snapshot from the third.
    trial.awaitWrites();
  }

  /// Returns when a node has part of a snapshot, and can get no more of it.
  private static Installation beginInstallation(Trial trial) {
    Node receiver = trial.followersOf(trial.leader()).getFirst();
    receiver.kill();
    List<Node> others = trial.nodes.without(List.of(receiver));
    long seed = trial.random.nextLong();
    List<Long> snapshotsBefore = others.stream().map(Floods::snapshots).toList();
    for (int i = 0; i < others.size(); i++) {
      Node node = others.get(i);
      long goal = snapshotsBefore.get(i) + SNAPSHOTS_TO_DROP_THE_LOG;
      trial.await(
          node + " drops its log",
          () -> BALLAST.pourInto(trial.leader(), seed) && snapshots(node) >= goal);
    }

    Proxies proxies = trial.nodes.proxies;
    int bytes = PART_OF_A_SNAPSHOT_BYTES + trial.random.nextInt(PART_OF_A_SNAPSHOT_BYTES);
    others.forEach(node -> proxies.link(node, receiver).cutAfterReplies(bytes));
    receiver.run();
    Node sender =
        trial.awaitValue(
            receiver + " has part of a snapshot",
            () -> others.stream().filter(node -> proxies.link(node, receiver).isCut()).findFirst());
    return new Installation(sender, receiver);
  }

  private static long snapshots(Node node) {
    return node.timesSaid("Wrote a snapshot");
  }

  private static CompletableFuture<Void> pourAll(Node node, long seed) {
    return CompletableFuture.allOf(
        OVERLOAD.stream()
            .map(flood ->
                runAsync(() -> flood.pourInto(node, seed), task -> new Thread(task).start()))
            .toArray(CompletableFuture<?>[]::new));
  }
}
