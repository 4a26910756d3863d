package io.santoku.engine.space;

import io.santoku.engine.space.RectangleTree.Node;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/// A best-first search of a [RectangleTree] (Hjaltason and Samet, 1999). Except for `NEIGHBOR`, all
/// distances are zero, and it comes to a depth-first walk.
///
/// Its queue holds ranges of positions that do not overlap, and each is read only when its turn
/// comes. So a tuple that stays where it is, is found exactly once, whatever else changes.
final class RectangleSearch implements IndexMethod.Search {
  /// `tieBreak` is a tuple's primary key or a node's position.
  @SuppressWarnings("ArrayRecordComponent") // They are compared by ORDER.
  private record Candidate(double distance, Node node, byte[] tieBreak) {}

  private static final Comparator<Candidate> ORDER =
      Comparator.comparingDouble(Candidate::distance)
          .thenComparingInt(candidate -> candidate.node.level())
          .thenComparing(Candidate::tieBreak, Arrays::compareUnsigned);

  private final IteratorType iterator;
  private final Rectangle key;
  private final int dimensions;
  private final boolean isManhattan;
  private final PriorityQueue<Candidate> queue = new PriorityQueue<>(ORDER);
  private double reached;

  RectangleSearch(IteratorType iterator, Rectangle key, int dimensions, boolean isManhattan) {
    this.iterator = iterator;
    this.key = key;
    this.dimensions = dimensions;
    this.isManhattan = isManhattan;
    var root = new Node(Integer.MAX_VALUE, ByteTree.NOTHING, null, key);
    queue.add(new Candidate(0, root, root.from()));
  }

  @Override
  public byte @Nullable [] next(ByteTree entries, boolean isUndisturbed) {
    var tree = new RectangleTree(entries, dimensions);
    for (Candidate best; (best = queue.poll()) != null; ) {
      Node node = best.node;
      if (node.level() > 0) {
        tree.entries(Math.min(node.level() - 1, tree.height()), node.from(), node.to())
            .forEach(this::consider);
      } else if (best.distance >= reached && tree.stillHas(node)) {
        // One that is nearer than the last has come since, and would be out of order.
        reached = best.distance;
        return best.tieBreak;
      }
    }
    return null;
  }

  private void consider(Node node) {
    boolean isTuple = node.level() == 0;
    if (isTuple ? matches(node.bounds()) : mayHoldMatch(node.bounds())) {
      queue.add(
          new Candidate(
              iterator == IteratorType.NEIGHBOR ? node.bounds().distanceTo(key, isManhattan) : 0,
              node,
              isTuple ? RectangleTree.primaryKeyOf(node, dimensions) : node.from()));
    }
  }

  private boolean matches(Rectangle tuple) {
    return switch (iterator) {
      case EQ -> tuple.contains(key) && key.contains(tuple);
      case LE -> key.contains(tuple);
      case LT -> key.surrounds(tuple);
      default -> mayHoldMatch(tuple);
    };
  }

  private boolean mayHoldMatch(Rectangle bounds) {
    return switch (iterator) {
      case EQ, GE -> bounds.contains(key);
      case GT -> bounds.surrounds(key);
      case LE, LT, OVERLAPS -> bounds.overlaps(key);
      default -> true;
    };
  }
}
