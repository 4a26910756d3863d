package io.santoku.engine.space;

import io.santoku.engine.lock.PartitionLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// How those who change a store's trees tell those who are reading them.
///
/// Trees are dealt into *places*, and those of one place are under one lock. Sharing a place only
/// makes a reader find its position again when it need not.
final class TreeTraffic {
  /// Their counts fill a cache line.
  private static final int PLACES_PER_PARTITION = 8;

  private static final int PLACES = PLACES_PER_PARTITION * PartitionLocks.PARTITIONS;

  /// Each is guarded by its place's lock.
  private final long[] changeCounts = new long[PLACES];

  /// An overlay is added under its tree's lock, and removed under none.
  private final AtomicReferenceArray<@Nullable List<Overlay>> overlays =
      new AtomicReferenceArray<>(PLACES);

  static int placeOf(TreeName tree) {
    return PLACES_PER_PARTITION * tree.partition() + tree.slot() % PLACES_PER_PARTITION;
  }

  long changeCount(int place) {
    return changeCounts[place];
  }

  /// Returns the new count.
  long countChange(int place) {
    return ++changeCounts[place];
  }

  /// Those of all the place's trees, or null for none.
  @Nullable List<Overlay> overlaysAt(int place) {
    return overlays.get(place);
  }

  void failViews(String reason) {
    for (int place = 0; place < PLACES; place++) {
      List<Overlay> open = overlays.get(place);
      if (open != null) {
        open.forEach(overlay -> overlay.view.fail(reason));
      }
    }
  }

  synchronized void add(Overlay overlay) {
    replace(overlay, true);
  }

  synchronized void remove(Overlay overlay) {
    replace(overlay, false);
  }

  private void replace(Overlay overlay, boolean isWanted) {
    int place = placeOf(overlay.tree);
    List<Overlay> before = overlays.get(place);
    var after = new ArrayList<>(before == null ? List.of() : before);
    after.remove(overlay);
    if (isWanted) {
      after.add(overlay);
    }
    overlays.set(place, after.isEmpty() ? null : List.copyOf(after));
  }
}
