package io.santoku.redis.blocking;

import io.santoku.engine.effect.ValueType;
import io.santoku.redis.protocol.Reply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What a blocking command waits for.
///
/// @param firstKey the index of its first key among the arguments; the others follow it
/// @param type what a key must hold for the command to be tried again
/// @param timeoutMillis zero for no limit
/// @param timedOut writes the reply for when nothing comes
/// @param endsWithKey whether it is also tried again when a key is deleted or changes its type
/// @param memo what later tries must know of the first, such as where a stream ended then
public record KeyWait(
    int firstKey,
    int keyCount,
    ValueType type,
    long timeoutMillis,
    Consumer<Reply> timedOut,
    boolean endsWithKey,
    @Nullable Object memo) {
  public KeyWait(
      int firstKey, int keyCount, ValueType type, long timeoutMillis, Consumer<Reply> timedOut) {
    this(firstKey, keyCount, type, timeoutMillis, timedOut, false, null);
  }
}
