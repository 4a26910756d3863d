package io.santoku.cluster.transport;

import static io.santoku.engine.testing.Concurrently.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.member.RaftCalls;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Client;
import io.santoku.engine.Engine;
import io.santoku.engine.Role;
import io.santoku.engine.disk.DamageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Replicas over the real transport and log.
class ThreeNodesTest {
  private final List<PeerId> peers = new ArrayList<>();
  private final List<Member> running = new ArrayList<>();
  private @TempDir Path directory;

  @BeforeEach
  void chooseAddresses() throws IOException {
    while (peers.size() < 3) {
      peers.add(newAddress());
    }
  }

  @AfterEach
  void stopAll() {
    List.copyOf(running).forEach(Member::stop);
  }

  @Test
  void writesOutliveTheLeaderAndThenEveryNode() throws IOException {
    startAll();
    write("first");
    awaitEverywhere("first");

    leader().stop();
    write("second");
    awaitEverywhere("first", "second");

    stopAll();
    startAll();
    awaitEverywhere("first", "second");
  }

  @Test
  void aLateNodeCatchesUpFromASnapshot() throws IOException {
    start(peers.get(0));
    start(peers.get(1));
    for (String key : List.of("first", "second")) {
      write(key);
      var taken = new CompletableFuture<Status>();
      leader().replica.node().snapshot(taken::complete);
      assertThat(taken.join()).matches(Status::isOk);
    }

    Member late = start(peers.get(2));
    write("third");
    awaitEverywhere("first", "second", "third");
    assertThat(late.replica.snapshotBytes()).isPositive();
  }

  @Test
  void aVoterThatMissedAMoveElectsTheNewcomer() throws Exception {
    startAll();
    write("first");
    awaitEverywhere("first");
    Member leader = leader();
    List<Member> followers = running.stream().filter(member -> !member.equals(leader)).toList();
    PeerId absent = followers.getFirst().self();
    followers.getFirst().stop();

    PeerId newcomer = newAddress();
    start(newcomer);
    var node = (NodeImpl) leader.replica.node();
    RaftCalls.change(
        node,
        new Configuration(List.of(leader.self(), absent, newcomer, followers.getLast().self())));
    RaftCalls.change(node, new Configuration(List.of(leader.self(), absent, newcomer)));
    followers.getLast().stop();
    leader.stop();

    start(absent);
    write("second");
    awaitEverywhere("first", "second");
  }

  /// Raft is made to send early, so that the last answer surely comes before it waits for one.
  @Test
  @Timeout(30)
  void aVoterThatIsLevelAlreadyIsAddedToAnIdleGroup() throws Exception {
    startAll();
    write("first");
    PeerId newcomer = newAddress();
    start(newcomer);
    var node = (NodeImpl) leader().replica.node();
    var senders = NodeImpl.class.getDeclaredField("replicatorGroup");
    senders.setAccessible(true);
    ((ReplicatorGroup) senders.get(node)).addReplicator(newcomer);
    awaitEverywhere("first");

    var voters = new Configuration(peers);
    voters.addPeer(newcomer);
    RaftCalls.change(node, voters);
    assertThat(node.listPeers()).contains(newcomer);
  }

  @Test
  void aNodeWithADamagedLogSaysSoAndDoesNotStart() throws IOException {
    Path log = directory.resolve(peers.getFirst().getPort() + "/log");
    Files.writeString(Files.createDirectories(log).resolve("0000000001.segment"), "rubbish");

    assertThatThrownBy(() -> start(peers.getFirst()))
        .isInstanceOf(DamageException.class)
        .hasMessageContaining("0000000001.segment");
  }

  NodeOptions optionsFor(NodeTransport transport, Path files) throws IOException {
    return transport.newNodeOptions();
  }

  /// Called once a node's replica has closed.
  void stopped(NodeTransport transport) {}

  private PeerId newAddress() throws IOException {
    PeerId peer;
    do {
      peer = LocalPeers.unused();
    } while (peers.contains(peer));
    return peer;
  }

  private void startAll() throws IOException {
    for (PeerId peer : peers) {
      start(peer);
    }
  }

  private Member start(PeerId self) throws IOException {
    var engine = new Engine(InstantSource.system());
    var replica = new Replica(engine, 1, Set.of(), directory.resolve("" + self.getPort()));
    var member = new Member(engine, replica, LocalPeers.listen(self, "secret", null));
    running.add(member);
    NodeOptions options = optionsFor(member.transport, directory.resolve("" + self.getPort()));
    options.setInitialConf(new Configuration(peers.contains(self) ? peers : List.of()));
    options.getRaftOptions().setMaxElectionDelayMs(300);
    replica.start("group", self, options);
    return member;
  }

  private Member leader() {
    var found = new ArrayList<Member>();
    await("a leader", () -> found.addAll(running.stream().filter(Member::leads).toList()));
    return found.getFirst();
  }

  private void write(String key) {
    await(
        "a commit",
        () -> {
          Replica replica = leader().replica;
          long position;
          try (var client = new Client(replica.store())) {
            position = client.set(key, "value");
          }
          return replica.whenCommitted(position).join();
        });
  }

  private void awaitEverywhere(String... keys) {
    for (Member member : running) {
      await("the keys", () -> member.replica.store().keyCount() == keys.length);
      try (var client = new Client(member.replica.store())) {
        assertThat(client.keys(0)).containsExactlyInAnyOrder(keys);
      }
    }
  }

  private final class Member {
    final Engine engine;
    final Replica replica;
    final NodeTransport transport;

    Member(Engine engine, Replica replica, NodeTransport transport) {
      this.engine = engine;
      this.replica = replica;
      this.transport = transport;
    }

    PeerId self() {
      return replica.node().getNodeId().getPeerId();
    }

    boolean leads() {
      return replica.store().role() == Role.PRIMARY;
    }

    void stop() {
      running.remove(this);
      replica.close();
      stopped(transport);
      transport.close();
      engine.close();
    }
  }
}
