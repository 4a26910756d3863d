package io.santoku.cluster.copy;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.RaftPersistence;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.member.ElectionNudge;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.Terms;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.replica.Leadership;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.ShutdownMode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A node's store for one shard, which holds one [Copy] after another, or none. Only one thread
/// starts and discards them.
public final class ShardReplica extends RaftPersistence {
  private static final String NO_COPY = "This node has no copy of that shard";

  private final int shard;
  private final ReplicaSet home;
  private volatile @Nullable Run run;
  private volatile boolean isWhole;

  /// @param node null if it could not start
  private record Run(Copy copy, @Nullable NodeImpl node, Terms terms, ElectionNudge nudge) {}

  ShardReplica(Replica replica, ReplicaSet home) {
    super(replica);
    this.shard = Objects.requireNonNull(store().shard()).number();
    this.home = home;
    store().setOutOfService(NO_COPY);
    replica.addObserver(() -> {
      if (ownLead() != null) {
        markWhole(); // It can be elected before this node hears that it is a voter.
      }
    });
  }

  public int shard() {
    return shard;
  }

  /// Null if it holds none.
  public @Nullable Copy copy() {
    Run current = run;
    return current == null ? null : current.copy;
  }

  /// Null unless its copy runs.
  public @Nullable NodeImpl node() {
    Run current = run;
    return current == null || replica().failure() != null ? null : current.node;
  }

  /// Null unless Raft has made it the leader.
  public @Nullable Lead ownLead() {
    Leadership known = replica().leadership();
    Node raft = replica().node();
    return raft != null && raft.getNodeId().getPeerId().equals(known.leader())
        ? new Lead(shard, known.term(), Copy.nodeOf(raft.getNodeId().getPeerId()))
        : null;
  }

  /// Whether its copy runs, and has once caught up.
  public boolean isWhole() {
    return isWhole && node() != null;
  }

  /// Whether it has a copy that could not start, or has stopped.
  boolean hasFailed() {
    Run current = run;
    return current != null && (current.node == null || replica().failure() != null);
  }

  /// Raft's, as of now. Zero unless its copy runs.
  long term() {
    Run current = run;
    return current == null || current.node == null ? 0 : current.terms.current();
  }

  /// Returns when it has loaded its snapshot.
  void start(Copy copy, Path directory, String group, NodeOptions options) throws IOException {
    var terms = new Terms();
    var nudge = new ElectionNudge(Duration.ofMillis(options.getElectionTimeoutMs()));
    terms.watch(options);
    replica().setDirectory(directory);
    NodeImpl started = null;
    try {
      replica().start(group, copy.peer(), options);
      started = (NodeImpl) replica().node();
    } finally {
      run = new Run(copy, started, terms, nudge);
    }
  }

  /// Lets it serve stale reads, which an empty copy must not.
  void markWhole() {
    isWhole = true;
    store().setOutOfService(null);
  }

  /// If it throws, the copy counts as failed, so that no other is started on top of its data.
  void discard() throws IOException {
    Run ending = Objects.requireNonNull(run);
    run = new Run(ending.copy, null, ending.terms, ending.nudge);
    isWhole = false;
    store().setOutOfService(NO_COPY);
    try {
      replica().discard();
      run = null;
    } finally {
      isWhole = false;
      store().setOutOfService(NO_COPY);
      snapshots().reset();
    }
  }

  /// Every so often.
  void watchElections() {
    Run current = run;
    NodeImpl raft = node();
    if (current != null && raft != null) {
      Report.Raft own = Report.Raft.of(raft, current.terms::current);
      current.nudge.check(raft, own, own.leader() != null);
    }
  }

  /// Its copies are started by the placement.
  @Override
  public void recover(boolean force) {}

  @Override
  public DurabilityPolicy policy() {
    return home.policy();
  }

  /// It has the home's.
  @Override
  public void setPolicy(DurabilityPolicy changed) {}

  @Override
  public void close(ShutdownMode mode) {
    snapshots().close();
    replica().close();
  }
}
