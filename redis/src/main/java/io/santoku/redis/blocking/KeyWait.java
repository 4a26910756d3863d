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
/// @param rivals equal for waits that want the same things of a key, so that if one finds nothing,
///   so would the others
public record KeyWait(
    int firstKey,
    int keyCount,
    ValueType type,
    long timeoutMillis,
    Consumer<Reply> timedOut,
    boolean endsWithKey,
    @Nullable Object memo,
    Object rivals) {
  /// A wait for any item of a type.
  public KeyWait(
      int firstKey, int keyCount, ValueType type, long timeoutMillis, Consumer<Reply> timedOut) {
    this(firstKey, keyCount, type, timeoutMillis, timedOut, false, null, type);
  }

  /// A wait that has no rivals.
  public KeyWait(
      int firstKey,
      int keyCount,
      ValueType type,
      long timeoutMillis,
      Consumer<Reply> timedOut,
      boolean endsWithKey,
      @Nullable Object memo) {
    this(firstKey, keyCount, type, timeoutMillis, timedOut, endsWithKey, memo, new Object());
  }
}
