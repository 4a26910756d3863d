package io.santoku.engine.eviction;

/// The meaning, at one moment and under one policy, of the 15 bits in which a record notes its use.
///
/// Immutable: an instance is replaced when its clock moves, which spares commands from reading one.
/// Before such a clock can wrap, a pass in the background rewrites every stamp through [#aged].
public sealed interface AccessStamps permits RecencyStamps, FrequencyStamps, ReuseStamps {
  long AGEING_INTERVAL_SECONDS = 60 * 60;

  /// A turnover is the writing of as much new data as there is room for.
  int TICKS_PER_TURNOVER = 128;

  /// Each policy goes by one of the two clocks.
  static AccessStamps at(long seconds, long ticks, EvictionPolicy eviction, MemoryPolicy policy) {
    return switch (eviction) {
      case ALLKEYS_S3FIFO -> new ReuseStamps(ticks);
      case ALLKEYS_LFU, VOLATILE_LFU -> FrequencyStamps.at(seconds, policy);
      default -> new RecencyStamps(seconds);
    };
  }

  /// Of a new key.
  int fresh();

  /// Whether [#returning] differs from [#fresh].
  default boolean remembersEvictions() {
    return false;
  }

  /// Of a key that is new, but was evicted not long ago.
  default int returning() {
    return fresh();
  }

  int used(int stamp);

  /// The higher, the sooner the key should go.
  long coldness(int stamp);

  default int aged(int stamp) {
    return stamp;
  }

  /// Zero where it is not tracked.
  default long idleSeconds(int stamp) {
    return 0;
  }

  /// Zero where it is not tracked.
  default int frequency(int stamp) {
    return 0;
  }

  default int idleFor(long idleSeconds) {
    return fresh();
  }

  default int withFrequency(int count) {
    return fresh();
  }
}
