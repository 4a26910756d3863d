package io.santoku.redis.zset;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Entry;
import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;

/// A handle on one input of a union, intersection or difference: a sorted set, or a plain set whose
/// members all score one.
final class Operand {
  private final Entry entry;
  private final SortedSetValue sorted;
  private final SetValue plain;
  private CollectionValue members;

  Operand(Call call) {
    entry = call.newHandle();
    sorted = new SortedSetValue(call.transaction());
    plain = new SetValue(call.transaction());
    members = sorted;
  }

  /// Opens the key at an argument, as a client's read.
  Operand read(Call call, int index) {
    return open(call.read(entry, index));
  }

  /// Opens a key that this command has already read.
  Operand reopen(Call call, int index) {
    return open(call.find(entry, index));
  }

  long size() {
    return members.size();
  }

  boolean first() {
    return members.first();
  }

  boolean next() {
    return members.next();
  }

  boolean find(Slice member) {
    return members instanceof SetValue ? plain.find(member) : sorted.find(member);
  }

  Slice member() {
    return members.name();
  }

  double score() {
    return members instanceof SetValue ? 1 : sorted.score();
  }

  private Operand open(Entry key) {
    members = key.holds(ValueType.SET) ? plain.open(key) : sorted.open(key);
    return this;
  }
}
