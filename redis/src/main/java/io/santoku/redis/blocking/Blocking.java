package io.santoku.redis.blocking;

import io.santoku.redis.command.Call;
import org.jspecify.annotations.Nullable;

/// How a handler that has found nothing to give makes its client wait.
public final class Blocking {
  private Blocking() {}

  /// Leaves the reply until one of the keys changes, and the handler then runs again from its
  /// start. It may wait again, keeping its place in line and its first timeout. Where a client
  /// cannot wait, as inside `EXEC`, it times out at once.
  public static void await(Call call, KeyWait wait) {
    call.block(wait);
  }

  /// The [KeyWait#memo] of the running command's first try, or null if this is that try.
  public static @Nullable Object memo(Call call) {
    return call.memo();
  }
}
