package io.santoku.cluster.plan;

/// One change to one shard. Whoever carries it out gives it up if the node that it is to bring a
/// copy or the lead to stops running.
public sealed interface Step {
  int shard();

  /// Makes a copy on `to`, and then ends that on `from`. If `from` leads, it hands over to `to`.
  record Move(int shard, String from, String to) implements Step {}

  /// Makes one more copy.
  record Add(int shard, String to) implements Step {}

  /// Ends a copy. If `from` leads, it hands over to any other.
  record Drop(int shard, String from) implements Step {}

  /// Has another voter lead.
  record Lead(int shard, String to) implements Step {}
}
