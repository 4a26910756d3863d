package io.santoku.console.http;

import java.io.IOException;

/// The memory that all requests together may hold. The heap is also the database's, whose threads
/// must never find it full. Thread-safe.
public final class MemoryBudget {
  /// A share may not grow.
  public static final class Shortage extends IOException {
    private final boolean isPassing;

    private Shortage(boolean isPassing) {
      super(
          isPassing
              ? "Other requests hold the console's memory"
              : "The request needs more memory than the console has");
      this.isPassing = isPassing;
    }

    /// Whether there would be enough if no other request held any.
    public boolean isPassing() {
      return isPassing;
    }
  }

  /// What one connection holds for its request, as estimated by those who take it.
  public final class Share {
    private long heldBytes;

    public void take(long bytes) throws Shortage {
      synchronized (MemoryBudget.this) {
        long wanted = charged(heldBytes + bytes);
        if (usedBytes - charged(heldBytes) + wanted > maxBytes) {
          throw new Shortage(wanted <= maxBytes);
        }
        resize(heldBytes + bytes);
      }
    }

    public void giveBack(long bytes) {
      synchronized (MemoryBudget.this) {
        resize(Math.max(0, heldBytes - bytes));
      }
    }

    void giveBackAll() {
      giveBack(Long.MAX_VALUE);
    }

    private void resize(long bytes) {
      usedBytes += charged(bytes) - charged(heldBytes);
      heldBytes = bytes;
    }
  }

  /// Each share has this besides, so that small requests are answered whatever large ones do.
  private static final long OWN_BYTES = 64 << 10;

  private final long maxBytes;
  private long usedBytes;

  MemoryBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  Share newShare() {
    return new Share();
  }

  private static long charged(long heldBytes) {
    return Math.max(0, heldBytes - OWN_BYTES);
  }
}
