package io.santoku.fault;

import java.util.List;

/// [Scenario]s in which the network fails. Clients can still reach every node.
final class Partitions {
  private Partitions() {}

  static void isolateLeader(Trial trial) {
    isolateMinorityAround(trial.leader(), trial);
  }

  static void isolateFollowers(Trial trial) {
    isolateMinorityAround(trial.followersOf(trial.leader()).getFirst(), trial);
  }

  static void muteLeader(Trial trial) {
    Node leader = trial.leader();
    List<Node> followers = trial.followersOf(leader);
    followers.forEach(follower -> trial.nodes.proxies.link(leader, follower).cut());
    trial.leaderAmong(followers);
    trial.awaitWrites();
  }

  /// Its entries reach a majority, and it never learns of that.
  static void deafenLeader(Trial trial) {
    Node leader = trial.leader();
    List<Node> followers = trial.followersOf(leader);
    followers.forEach(follower -> trial.nodes.proxies.link(follower, leader).cut());
    trial.leaderAmong(followers);
    trial.awaitWrites();
  }

  /// The set need not be available meanwhile.
  static void cutLinksAtRandom(Trial trial) {
    for (int change = 0; change < 3; change++) {
      trial.nodes.proxies.heal();
      for (Node from : trial.nodes.members()) {
        for (Node to : trial.nodes.without(List.of(from))) {
          switch (trial.random.nextInt(4)) {
            case 0 -> trial.nodes.proxies.link(from, to).cut();
            case 1 -> trial.nodes.proxies.link(from, to).cutRequests();
            default -> {}
          }
        }
      }
      trial.linger(2500);
    }
  }

  private static void isolateMinorityAround(Node first, Trial trial) {
    List<Node> others = trial.followersOf(first);
    List<Node> majority = others.subList(0, others.size() / 2 + 1);
    List<Node> minority = trial.nodes.without(majority);
    for (Node inside : minority) {
      majority.forEach(outside -> trial.nodes.proxies.separate(inside, outside));
    }
    trial.leaderAmong(majority);
    trial.awaitWrites();
    minority.forEach(trial::awaitRefusals);
  }
}
