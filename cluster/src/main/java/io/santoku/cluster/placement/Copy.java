package io.santoku.cluster.placement;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Peers;

/// One copy of a shard, from the moment that it is ordered until it is deleted.
///
/// Its number is part of its address in Raft. So a node that has lost a copy, or is given the same
/// shard again, is a stranger to the group, and cannot vote in the place of one that knew more.
///
/// @param node the node's name
/// @param number the epoch of the placement that ordered it
public record Copy(String node, int number) implements Fields.Compound {
  public static Copy read(Fields in) {
    return new Copy(in.text(), in.integer());
  }

  public static String nodeOf(PeerId peer) {
    return peer.getEndpoint().toString();
  }

  public PeerId peer() {
    return new PeerId(Peers.parse(node).getEndpoint(), number);
  }

  @Override
  public Object[] fields() {
    return new Object[] {node, number};
  }
}
