package io.santoku.engine;

/// What a store counts.
public enum StoreCounter {
  HITS,
  MISSES,
  EXPIRED_KEYS,
  EXPIRED_FIELDS,
  EVICTED_KEYS,

  /// Of durable databases only.
  CHANGES
}
