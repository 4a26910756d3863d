package io.santoku.engine;

/// How much memory a store may use, and what happens beyond that.
///
/// @param maxBytes zero for no limit
/// @param samples how many keys are looked at for each one evicted
/// @param frequencyLogFactor the larger, the more uses it takes to raise a key's frequency
/// @param frequencyDecayMinutes how long a key must lie unused for its frequency to drop by one;
///   zero for never
public record MemoryPolicy(
    long maxBytes,
    EvictionPolicy eviction,
    int samples,
    int frequencyLogFactor,
    int frequencyDecayMinutes) {

  public static final MemoryPolicy UNLIMITED = of(0, EvictionPolicy.NOEVICTION);

  public static MemoryPolicy of(long maxBytes, EvictionPolicy eviction) {
    return new MemoryPolicy(maxBytes, eviction, 5, 10, 1);
  }
}
