package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Fields;

/// That a node was elected to lead a shard in a term, which stays true.
///
/// @param shard may be [Shard#HOME]
public record Lead(int shard, long term, String node) implements Fields.Compound {
  public static Lead read(Fields in) {
    return new Lead(in.integer(), in.number(), in.text());
  }

  @Override
  public Object[] fields() {
    return new Object[] {shard, term, node};
  }
}
