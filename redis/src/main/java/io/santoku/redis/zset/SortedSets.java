package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.table.Records;
import io.santoku.redis.command.Call;

/// An event loop's handles on sorted sets: one for a key, and one for a draft. Opening a key of
/// another type refuses the command.
public final class SortedSets implements AutoCloseable {
  private final SortedSetValue opened;
  private final SortedSetValue draft;

  private SortedSets(Call call) {
    opened = new SortedSetValue(call.transaction());
    draft = new SortedSetValue(call.transaction());
  }

  public static SortedSetValue read(Call call, int index) {
    return of(call).opened.open(call.read(index));
  }

  public static SortedSetValue write(Call call, int index) {
    return of(call).opened.open(call.write(index));
  }

  /// The caller must close it.
  public static SortedSetValue draft(Call call) {
    return of(call).draft.draft();
  }

  /// Replaces the key at an argument with a draft, and replies with its size.
  public static void store(Call call, SortedSetValue draft, int index, Cause cause) {
    long size = draft.size();
    draft.storeAs(call.write(index), Records.NO_DEADLINE, cause);
    call.client().reply.integer(size);
  }

  @Override
  public void close() {
    draft.close();
  }

  private static SortedSets of(Call call) {
    return call.local(SortedSets.class, SortedSets::new);
  }
}
