package io.santoku.redis.set;

import io.santoku.engine.Entry;
import io.santoku.engine.SetValue;
import io.santoku.redis.command.Call;

/// The sets that one command combines, numbered from zero. Each event loop reuses one.
///
/// A request may name millions of keys, so only the first few keep a handle. The others are looked
/// up again whenever they are asked for.
final class Operands implements AutoCloseable {
  private static final int KEPT_HANDLES = 16;

  private record Handle(Entry entry, SetValue set) {
    Handle(Call call) {
      this(call.newHandle(), new SetValue(call.transaction()));
    }
  }

  private final Call call;
  private final Handle[] kept = new Handle[KEPT_HANDLES];
  private final Handle passing;
  private final Handle walked;
  private int firstArgument;
  private int count;

  private Operands(Call call) {
    this.call = call;
    this.passing = new Handle(call);
    this.walked = new Handle(call);
    for (int i = 0; i < kept.length; i++) {
      kept[i] = new Handle(call);
    }
  }

  /// Reads every key, and so refuses any of the wrong type before work begins.
  static Operands read(Call call, int firstArgument, int count) {
    Operands operands = call.local(Operands.class, Operands::new);
    operands.firstArgument = firstArgument;
    operands.count = count;
    for (int i = 0; i < count; i++) {
      Handle handle = i < KEPT_HANDLES ? operands.kept[i] : operands.passing;
      handle.set.open(call.read(handle.entry, firstArgument + i));
    }
    return operands;
  }

  int count() {
    return count;
  }

  /// The handle is good until the next call.
  SetValue get(int number) {
    return number < KEPT_HANDLES ? kept[number].set : reopen(passing, number);
  }

  /// A handle that keeps its position while [#get] gives others.
  SetValue toWalk(int number) {
    return number < KEPT_HANDLES ? kept[number].set : reopen(walked, number);
  }

  /// Handles on keys hold nothing.
  @Override
  public void close() {}

  private SetValue reopen(Handle handle, int number) {
    return handle.set.open(call.find(handle.entry, firstArgument + number));
  }
}
