package io.santoku.cluster.member;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a node says of itself to any other that asks.
///
/// @param set the name of its set, or nothing if it has none
/// @param founders those with whom it would found a set, for as long as it has taken part in no
///   election
/// @param isLeading whether it takes writes
public record Report(
    PeerId id,
    Stage stage,
    String set,
    List<PeerId> founders,
    Addresses addresses,
    boolean isLeading,
    Raft raft) {
  /// Where its Raft node stands.
  public record Raft(
      long term,
      @Nullable PeerId leader,
      List<PeerId> voters,
      List<PeerId> nonVoters,
      long appliedIndex,
      long lastIndex) {
    static final Raft NONE = new Raft(0, null, List.of(), List.of(), 0, 0);

    /// It may wait for the node's lock.
    public static Raft of(NodeImpl node, LongSupplier term) {
      // In this order, so that the log is known to have been this long within the term.
      long applied = node.getLastAppliedLogIndex();
      long last = node.getLastLogIndex();
      Configuration members =
          Objects.requireNonNullElseGet(node.getCurrentConf(), Configuration::new);
      PeerId leader = node.getLeaderId();
      return new Raft(
          term.getAsLong(),
          leader == null || leader.isEmpty() ? null : leader,
          Peers.sorted(members.listPeers().stream()),
          Peers.sorted(members.listLearners().stream()),
          applied,
          last);
    }

    public boolean lists(PeerId peer) {
      return voters.contains(peer) || nonVoters.contains(peer);
    }

    List<PeerId> members() {
      return Stream.concat(voters.stream(), nonVoters.stream()).toList();
    }
  }

  byte[] encode() {
    return Fields.encode(
        id,
        stage,
        set,
        Peers.print(founders),
        addresses.host(),
        addresses.redisPort(),
        addresses.tarantoolPort(),
        addresses.memcachedPort(),
        addresses.sentinelPort(),
        isLeading,
        raft.term,
        raft.leader == null ? "" : raft.leader,
        Peers.print(raft.voters),
        Peers.print(raft.nonVoters),
        raft.appliedIndex,
        raft.lastIndex);
  }

  static Report decode(byte[] bytes) {
    var in = new Fields(bytes);
    return new Report(
        in.peer(),
        Stage.valueOf(in.text()),
        in.text(),
        in.peers(),
        new Addresses(in.text(), in.integer(), in.integer(), in.integer(), in.integer()),
        in.flag(),
        new Raft(
            in.number(),
            in.peers().stream().findFirst().orElse(null),
            in.peers(),
            in.peers(),
            in.number(),
            in.number()));
  }
}
