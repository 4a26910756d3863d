package io.santoku.soak;

import java.util.Locale;

/// What is sampled, and by how much it may rise from one window to the other and still be flat.
enum Gauge {
  /// Live objects, after a full collection.
  HEAP(Unit.MEGABYTES, 2),
  METASPACE(Unit.MEGABYTES, 2),

  /// The JIT compiler takes long to get round to what is rare.
  CODE(Unit.MEGABYTES, 16),

  /// What the allocator has handed out, off the heap.
  ALLOCATED(Unit.MEGABYTES, 2),

  /// What the allocator holds of the system's memory.
  PAGES(Unit.MEGABYTES, 12),

  /// Clients' buffers, off the heap. After a burst, each of three event loops may keep 4 MB.
  BUFFERS(Unit.MEGABYTES, 12),

  /// The application's live objects.
  APP_LUA(Unit.MEGABYTES, 0.5),

  /// The scripts' interpreter, garbage included.
  EVAL_LUA(Unit.MEGABYTES, 4),
  RESIDENT(Unit.MEGABYTES, 40),
  FILES(Unit.COUNT, 4),
  THREADS(Unit.COUNT, 4),
  DISK(Unit.MEGABYTES, 40);

  private enum Unit {
    COUNT(1, "%.0f"),
    MEGABYTES(1 << 20, "%.1f");

    final long size;
    final String format;

    Unit(long size, String format) {
      this.size = size;
      this.format = format;
    }
  }

  private final Unit unit;
  private final long tolerance;

  Gauge(Unit unit, double tolerance) {
    this.unit = unit;
    this.tolerance = (long) (tolerance * unit.size);
  }

  long tolerance() {
    return tolerance;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String show(long value) {
    return String.format(Locale.ROOT, unit.format, (double) value / unit.size);
  }
}
