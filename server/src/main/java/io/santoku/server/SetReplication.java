package io.santoku.server;

import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.member.Addresses;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.Stage;
import io.santoku.cluster.member.View;
import io.santoku.engine.Role;
import io.santoku.redis.command.Replication;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// A replica set in Redis's terms. Offsets are indexes in Raft's log.
final class SetReplication implements Replication {
  private final ReplicaSet set;

  SetReplication(ReplicaSet set) {
    this.set = set;
  }

  @Override
  public @Nullable Primary primary() {
    Role role = set.store().role();
    if (role == Role.PRIMARY) {
      return null;
    }
    View view = set.membership().view();
    Addresses leader = view.leaderAddresses();
    if (leader == null || view.self().id().equals(view.self().raft().leader())) {
      return new Primary("?", 0, Link.CONNECT, offset());
    }
    boolean isSyncing = role == Role.REBUILDING || view.self().stage() != Stage.MEMBER;
    return new Primary(
        leader.host(), leader.redisPort(), isSyncing ? Link.SYNC : Link.CONNECTED, offset());
  }

  @Override
  public List<Follower> followers() {
    if (set.store().role() != Role.PRIMARY) {
      return List.of();
    }
    var followers = new ArrayList<Follower>();
    for (View.Member member : set.membership().view().others()) {
      Report report = member.report();
      if (report != null && member.isAlive()) {
        followers.add(
            new Follower(
                report.addresses().host(),
                report.addresses().redisPort(),
                report.stage() == Stage.MEMBER,
                report.raft().appliedIndex(),
                member.silentMillis() / 1000));
      }
    }
    return List.copyOf(followers);
  }

  @Override
  public long offset() {
    return Math.max(
        set.replica().appliedIndex(), set.membership().view().self().raft().appliedIndex());
  }

  @Override
  public void describe(BiConsumer<String, Object> field) {
    Report self = set.membership().view().self();
    field.accept(
        "master_failover_state",
        switch (set.handover().state()) {
          case NONE -> "no-failover";
          case WAITING -> "waiting-for-sync";
          case TRANSFERRING -> "failover-in-progress";
        });
    field.accept("raft_state", SetControl.stateOf(self));
    field.accept("raft_term", self.raft().term());
    field.accept("raft_voters", self.raft().voters().size());
    field.accept("raft_non_voters", self.raft().nonVoters().size());
  }

  @Override
  public void countHolders(
      long position, boolean isSynced, IntConsumer count, CompletableFuture<?> wait) {
    set.holders().count(position, isSynced, count, wait);
  }
}
