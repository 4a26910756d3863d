package io.santoku.engine.eviction;

import java.util.HashMap;
import java.util.Map;

/// How much memory a store and its databases may use, and what happens beyond that.
///
/// @param maxBytes of all databases together; zero for no limit
/// @param samples how many keys are looked at for each one evicted
/// @param frequencyLogFactor the larger, the more uses it takes to raise a key's frequency
/// @param frequencyDecayMinutes how long a key must lie unused for its frequency to drop by one;
///   zero for never
/// @param ownMaxBytes of the databases that have a limit of their own as well, by number
/// @param ownEvictions of the databases that do not go by `eviction`, by number
public record MemoryPolicy(
    long maxBytes,
    EvictionPolicy eviction,
    int samples,
    int frequencyLogFactor,
    int frequencyDecayMinutes,
    Map<Integer, Long> ownMaxBytes,
    Map<Integer, EvictionPolicy> ownEvictions) {
  public static final MemoryPolicy UNLIMITED = of(0, EvictionPolicy.NOEVICTION);

  public static MemoryPolicy of(long maxBytes, EvictionPolicy eviction) {
    return of(maxBytes, eviction, Map.of(), Map.of());
  }

  public static MemoryPolicy of(
      long maxBytes,
      EvictionPolicy eviction,
      Map<Integer, Long> ownMaxBytes,
      Map<Integer, EvictionPolicy> ownEvictions) {
    return new MemoryPolicy(maxBytes, eviction, 5, 10, 1, ownMaxBytes, ownEvictions);
  }

  /// For one of several stores that share these limits equally.
  public MemoryPolicy sharedBy(int stores) {
    var ownShares = new HashMap<>(ownMaxBytes);
    ownShares.replaceAll((_, bytes) -> Math.ceilDiv(bytes, stores));
    return new MemoryPolicy(
        Math.ceilDiv(maxBytes, stores),
        eviction,
        samples,
        frequencyLogFactor,
        frequencyDecayMinutes,
        ownShares,
        ownEvictions);
  }

  /// Zero if it has none.
  public long ownMaxBytesOf(int database) {
    return ownMaxBytes.getOrDefault(database, 0L);
  }

  /// The lower of the two limits on a database, or zero if there is neither.
  public long maxBytesOf(int database) {
    long own = ownMaxBytesOf(database);
    return own == 0 || (maxBytes != 0 && maxBytes < own) ? maxBytes : own;
  }

  public EvictionPolicy evictionOf(int database) {
    return ownEvictions.getOrDefault(database, eviction);
  }

  public boolean setsApart(int database) {
    return ownMaxBytesOf(database) != 0 || evictionOf(database) != eviction;
  }
}
