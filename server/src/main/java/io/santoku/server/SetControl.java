package io.santoku.server;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.member.Addresses;
import io.santoku.cluster.member.Handover;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.member.Petitions;
import io.santoku.cluster.member.Petitions.Verb;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.Stage;
import io.santoku.cluster.member.View;
import io.santoku.redis.command.ReplicaSetControl;
import io.santoku.redis.protocol.ErrorReply;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `RAFT` and `FAILOVER`, carried out on a [ReplicaSet].
final class SetControl implements ReplicaSetControl {
  private final ReplicaSet set;
  private final Petitions petitions;

  SetControl(ReplicaSet set) {
    this.set = set;
    this.petitions =
        new Petitions(set.membership(), set.transport(), set.changes(), set.handover());
  }

  static String stateOf(Report report) {
    if (report.stage() != Stage.MEMBER) {
      return report.stage().name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
    return report.isLeading() ? "leader" : "follower";
  }

  @Override
  public Status status() {
    View view = set.membership().view();
    Report self = view.self();
    var node = new LinkedHashMap<String, Object>();
    node.put("node", self.id().toString());
    node.put("state", stateOf(self));
    node.put("set", self.set());
    node.put("leader", Objects.toString(self.raft().leader(), ""));
    describeLog(self, node);
    long furthest = view.furthestAppliedIndex();
    return new Status(
        node,
        view.members().stream()
            // A cluster's nodes without a vote report elsewhere.
            .filter(member -> member.isVoter() || set.store().shard() == null)
            .map(member -> describe(member, furthest))
            .toList());
  }

  @Override
  public CompletableFuture<?> add(String node, boolean isVoter) {
    return submit(isVoter ? Verb.ADD_VOTER : Verb.ADD_NON_VOTER, node);
  }

  @Override
  public CompletableFuture<?> remove(String node) {
    return submit(Verb.REMOVE, node);
  }

  @Override
  public CompletableFuture<?> replace(String old, String successor) {
    return submit(Verb.REPLACE, old, successor);
  }

  @Override
  public CompletableFuture<?> promote(String node) {
    return submit(Verb.PROMOTE, node);
  }

  @Override
  public CompletableFuture<?> beginHandover(String node) {
    return submit(Verb.HAND_OVER, node);
  }

  @Override
  public void beginFailover(@Nullable Target target, long timeoutMillis) {
    View view = set.membership().view();
    List<View.Member> candidates = Handover.candidates(view);
    PeerId successor = null;
    if (target != null) {
      View.Member member = find(view, target);
      if (!candidates.contains(member)) {
        throw new ErrorReply(
            "ERR FAILOVER target replica "
                + (member.isVoter() ? "is not online." : "has no vote."));
      }
      successor = member.id();
    } else if (candidates.isEmpty()) {
      throw new ErrorReply("ERR FAILOVER requires connected replicas.");
    }
    Duration patience = Duration.ofMillis(timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis);
    if (!set.handover().begin(successor, patience)) {
      throw new ErrorReply("ERR FAILOVER already in progress.");
    }
  }

  @Override
  public boolean abortFailover() {
    return set.handover().abort();
  }

  private static View.Member find(View view, Target target) {
    for (View.Member member : view.others()) {
      Report report = member.report();
      if (report != null
          && report.addresses().host().equalsIgnoreCase(target.host())
          && report.addresses().redisPort() == target.port()) {
        return member;
      }
    }
    throw new ErrorReply("ERR FAILOVER target HOST and PORT is not a replica.");
  }

  private CompletableFuture<?> submit(Verb verb, String... nodes) {
    if (set.store().shard() != null) {
      throw new ErrorReply(
          "ERR A cluster chooses its voters by itself: use santoku cluster add, drain or remove");
    }
    return petitions.submit(verb, Stream.of(nodes).map(SetControl::parse).toList());
  }

  private static PeerId parse(String node) {
    try {
      return Peers.parse(node);
    } catch (IllegalArgumentException e) {
      throw new ErrorReply("ERR " + e.getMessage());
    }
  }

  private static Map<String, Object> describe(View.Member member, long furthestIndex) {
    Report report = member.report();
    var fields = new LinkedHashMap<String, Object>();
    fields.put("node", member.id().toString());
    fields.put("state", report != null && member.isAlive() ? stateOf(report) : "silent");
    fields.put("voter", member.isVoter() ? "yes" : "no");
    if (report != null) {
      fields.put("address", print(report.addresses()));
      describeLog(report, fields);
      fields.put("lag", furthestIndex - report.raft().appliedIndex());
      fields.put("silent-ms", member.silentMillis());
    }
    return fields;
  }

  private static void describeLog(Report report, Map<String, Object> fields) {
    fields.put("term", report.raft().term());
    fields.put("last-index", report.raft().lastIndex());
    fields.put("applied-index", report.raft().appliedIndex());
  }

  private static String print(Addresses addresses) {
    return addresses.host() + ":" + addresses.redisPort();
  }
}
