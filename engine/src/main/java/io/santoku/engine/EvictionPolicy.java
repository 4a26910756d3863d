package io.santoku.engine;

import java.util.Locale;

/// Which keys make way when memory is full.
public enum EvictionPolicy {
  NOEVICTION,
  ALLKEYS_LRU,
  ALLKEYS_LFU,
  ALLKEYS_RANDOM,
  VOLATILE_LRU,
  VOLATILE_LFU,
  VOLATILE_RANDOM,
  VOLATILE_TTL;

  /// From a name such as `allkeys-lru`.
  public static EvictionPolicy named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean tracksFrequency() {
    return this == ALLKEYS_LFU || this == VOLATILE_LFU;
  }

  boolean needsDeadline() {
    return compareTo(VOLATILE_LRU) >= 0;
  }
}
