package io.santoku.redis.rdb;

import io.santoku.engine.Capture;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;

/// What a [Capture] has given out, until the one thread that steps it takes it.
final class CapturedEffects implements Capture.Sink, AutoCloseable {
  private static final int BACKLOG_BYTES = 8 << 20;
  private static final int KEPT_BYTES = 1 << 20;

  private final EffectReader reader = new EffectReader();
  private GrowableBuffer filling;
  private GrowableBuffer taken;
  private boolean isAbandoned;
  private volatile boolean isBacklogged;

  CapturedEffects(Allocator allocator) {
    this.filling = new GrowableBuffer(allocator);
    this.taken = new GrowableBuffer(allocator);
  }

  @Override
  public synchronized void write(EffectBuffer effects) {
    if (!isAbandoned) {
      filling.append(effects.address(), effects.length());
      isBacklogged = filling.length() > BACKLOG_BYTES;
    }
  }

  @Override
  public boolean isBacklogged() {
    return isBacklogged;
  }

  /// Those that have come since the last call, which are good until the next.
  synchronized EffectReader take() {
    GrowableBuffer emptied = taken;
    emptied.clear(KEPT_BYTES);
    taken = filling;
    filling = emptied;
    isBacklogged = false;
    reader.wrap(taken.address(), taken.length());
    return reader;
  }

  /// Whatever comes from now on is thrown away.
  synchronized void abandon() {
    isAbandoned = true;
    isBacklogged = false;
  }

  @Override
  public synchronized void close() {
    filling.close();
    taken.close();
  }
}
