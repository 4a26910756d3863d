package io.santoku.engine.eviction;

import java.util.Locale;

/// Which keys make way when memory is full.
public enum EvictionPolicy {
  NOEVICTION,
  ALLKEYS_LRU,
  ALLKEYS_LFU,
  ALLKEYS_RANDOM,
  /// It has the name of the policy whose aims it shares. See [ReuseStamps].
  ALLKEYS_S3FIFO,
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
    return this == ALLKEYS_LFU || this == VOLATILE_LFU || this == ALLKEYS_S3FIFO;
  }

  public boolean isRandom() {
    return this == ALLKEYS_RANDOM || this == VOLATILE_RANDOM;
  }

  public boolean needsDeadline() {
    return compareTo(VOLATILE_LRU) >= 0;
  }
}
