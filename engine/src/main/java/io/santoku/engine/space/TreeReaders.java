package io.santoku.engine.space;

import java.util.ArrayList;
import java.util.List;

/// The idle [TreeReader]s of one [Spaces]. Each stays on its tree, so the inner loop of a join
/// finds its trees open. A reader owns only heap memory, and one that is never given back is no
/// leak.
final class TreeReaders {
  private static final int MAX_IDLE = 16;

  private final Spaces spaces;

  /// The most recently used is last.
  private final List<TreeReader> idle = new ArrayList<>();

  TreeReaders(Spaces spaces) {
    this.spaces = spaces;
  }

  TreeReader take(TreeName tree) {
    ReadView view = spaces.view;
    Overlay overlay = view == null ? null : view.overlayOf(tree);
    for (int i = idle.size() - 1; i >= 0; i--) {
      if (idle.get(i).isFor(tree)) {
        return idle.remove(i).use(tree, overlay);
      }
    }
    TreeReader reader =
        idle.size() == MAX_IDLE
            ? idle.removeFirst()
            : new TreeReader(spaces.primaryTree.newReadingHandle(), tree);
    return reader.use(tree, overlay);
  }

  /// They would keep a closed view's overlays alive.
  void forgetIdle() {
    idle.clear();
  }

  void giveBack(TreeReader reader) {
    if (idle.size() == MAX_IDLE) {
      idle.removeFirst();
    }
    idle.add(reader);
  }
}
