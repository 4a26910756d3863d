package io.santoku.fault;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// [Scenario]s in which processes are killed or stopped.
final class Crashes {
  private Crashes() {}

  static void killLeader(Trial trial) {
    trial.leader().kill();
    trial.awaitWrites();
  }

  static void killMajority(Trial trial) {
    Node leader = trial.leader();
    List<Node> followers = trial.followersOf(leader);
    Node survivor = trial.random.nextBoolean() ? leader : followers.getFirst();
    trial.nodes.without(List.of(survivor)).forEach(Node::kill);
    trial.awaitRefusals(survivor);
  }

  /// They are stopped first, so that all die at nearly the same moment.
  static void killAll(Trial trial) {
    trial.nodes.members().forEach(Node::pause);
    trial.nodes.members().forEach(Node::kill);
  }

  static void pauseFollowersThenKillLeader(Trial trial) {
    Node leader = trial.leader();
    List<Node> followers = trial.followersOf(leader);
    followers.forEach(Node::pause);
    // Otherwise their kernels would go on receiving for them.
    if (trial.random.nextBoolean()) {
      trial.nodes.proxies.isolate(leader);
    }
    trial.linger(800);
    leader.kill();
    followers.forEach(Node::run);
    trial.awaitWrites();
  }

  /// It wakes to reads that were sent after its successor's writes, before it hears of the others.
  static void pauseLeader(Trial trial) {
    Node leader = trial.leader();
    var clients = new ArrayList<Client>();
    try {
      for (Subject subject : Subject.ALL) {
        clients.add(trial.connect(leader));
        clients.getLast().run(subject, Request.READ);
      }
      // A leader with no write in flight has nothing else to hold the reads back.
      trial.whileClientsRest(leader::pause);
      trial.nodes.proxies.isolate(leader);
      trial.leaderAmong(trial.followersOf(leader));
      trial.awaitWrites();

      var answers = new ArrayList<Supplier<Operation>>();
      for (int i = 0; i < clients.size(); i++) {
        answers.add(clients.get(i).send(Subject.ALL.get(i), Request.READ));
      }
      leader.run();
      trial.linger(300);
      trial.nodes.proxies.heal();
      for (Supplier<Operation> answer : answers) {
        var _ = answer.get(); // The checker judges it.
      }
    } finally {
      clients.forEach(Client::close);
    }
  }
}
