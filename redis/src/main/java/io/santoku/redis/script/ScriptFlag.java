package io.santoku.redis.script;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// What a script or function says of itself, in Redis's order.
enum ScriptFlag {
  NO_WRITES,
  ALLOW_OOM,
  ALLOW_STALE,
  NO_CLUSTER,
  ALLOW_CROSS_SLOT_KEYS;

  static @Nullable ScriptFlag labelled(String label) {
    return Arrays.stream(values())
        .filter(flag -> flag.label().equals(label))
        .findAny()
        .orElse(null);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
