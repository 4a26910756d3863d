package io.santoku.engine;

/// Keeps one background thread from holding a core that an event loop wants. The system would let
/// it run for milliseconds at a time, and every request on that loop would wait as long.
public final class Courtesy {
  /// Each offer may cost the rest of a time slice, so with less a busy core would leave it too
  /// little.
  private static final long STRETCH_NANOS = 400_000;

  private long stretchStartNanos = System.nanoTime();

  /// Call it between short steps, with no lock held. It costs little if the core is not wanted.
  @SuppressWarnings("ThreadPriorityCheck") // Nothing relies on it but latency.
  public void offerCore() {
    if (System.nanoTime() - stretchStartNanos > STRETCH_NANOS) {
      Thread.yield();
      stretchStartNanos = System.nanoTime();
    }
  }
}
