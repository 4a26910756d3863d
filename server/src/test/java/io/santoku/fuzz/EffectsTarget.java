package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.EffectApplier;
import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.durability.EffectCheck;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.wire.ManualClock;
import java.io.IOException;
import java.util.List;

/// The effects of a record, with no file or thread around them, which makes this much faster than
/// [LogTarget]. What passes the check must be applied without a fault, and be readable.
final class EffectsTarget implements FuzzTarget {
  private static final int MAX_OFFSET = 1 << 16;

  private final Engine engine = new Engine(new ManualClock());
  private final Store store = engine.openStore(Recoveries.DATABASES, null);
  private final EffectApplier applier = new EffectApplier(store);
  private final EffectCheck check = new EffectCheck();
  private final List<byte[]> seeds;

  EffectsTarget() throws IOException {
    store.setHoldsDeletions(true);
    seeds =
        List.of(new LogTarget(), new SnapshotTarget()).stream()
            .flatMap(target -> target.seeds().stream())
            .map(DataFileInput::of)
            .filter(input -> input.layer() == DataFileInput.Layer.EFFECTS)
            .map(input -> input.body().replace(DataFileInput.SEPARATOR, "").getBytes(ISO_8859_1))
            .toList();
  }

  @Override
  public List<byte[]> seeds() {
    return seeds;
  }

  @Override
  public void run(byte[] input) {
    if (input.length == 0) {
      return;
    }
    // In a block of its own, so that reading past its end is caught.
    Allocator allocator = engine.allocator();
    long effects = allocator.allocate(input.length);
    try {
      Memory.copy(input, 0, effects, input.length);
      if (isWorthApplying(effects, input.length)) {
        applyAndRead(effects, input.length);
      }
    } finally {
      allocator.free(effects, input.length);
    }
  }

  @Override
  public void close() {
    applier.close();
    engine.close();
  }

  private void applyAndRead(long effects, int length) {
    try {
      applier.applyAll(effects, length);
      Recoveries.dumpAll(store);
    } finally {
      applier.flushAll();
    }
  }

  private boolean isWorthApplying(long effects, int length) {
    try {
      check.check(effects, length, false);
    } catch (MalformedDataException _) {
      return false;
    }
    var effect = new EffectReader();
    for (effect.wrap(effects, length); effect.next(); ) {
      if (effect.highestDatabase() >= Recoveries.DATABASES
          || (effect.kind() == EffectKind.WRITE_RANGE && effect.number() > MAX_OFFSET)) {
        return false;
      }
    }
    return true;
  }
}
