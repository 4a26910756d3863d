package io.santoku.engine.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An R-tree in a [ByteTree], with its tuples in the order of a space-filling curve (Kamel and
/// Faloutsos, "Hilbert R-tree", 1994; here the curve is Z-order).
///
///     | level: u8 | position |  ->  rectangle
///
/// Level 0 has the tuples, each at its place on the curve followed by its primary key. A node of a
/// higher level bounds the entries one level down, from its position to the next node's. A level's
/// first node has the empty position, and the root is the whole of the top level.
///
/// **Why a curve.** A node is then a range of positions, which keeps its meaning whatever is split,
/// merged or undone, so a [RectangleSearch] can outlive any change. And a write logs a few small
/// entries, not whole nodes.
///
/// **Invariants.** A node's rectangle is the union of its children's. It has from [#MIN_CHILDREN]
/// to [#MAX_CHILDREN] of them, and above level 1 shares its position with the first.
final class RectangleTree {
  static final int MAX_CHILDREN = 32;
  static final int MIN_CHILDREN = 8;

  /// A node or a tuple, which stands for the positions from `from` up to `to`, or with null to the
  /// end.
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  record Node(int level, byte[] from, byte @Nullable [] to, Rectangle bounds) {}

  private final ByteTree tree;
  private final int dimensions;

  RectangleTree(ByteTree tree, int dimensions) {
    this.tree = tree;
    this.dimensions = dimensions;
  }

  static long tupleCount(ByteTree tree) {
    return tree.rankOf(key(1, ByteTree.NOTHING));
  }

  /// The top level.
  int height() {
    return tree.size() > 0 && tree.seek(tree.size() - 1) ? tree.key()[0] : 0;
  }

  void add(Rectangle rectangle, byte[] primaryKey) {
    byte[] position = positionOf(rectangle, primaryKey);
    int height = height();
    put(0, position, rectangle);
    boolean hasNewChild = true;
    for (int level = 1; level <= height; level++) {
      Node node = nodeAt(level, position);
      hasNewChild = hasNewChild && count(level - 1, node.from, node.to) > MAX_CHILDREN;
      if (hasNewChild) {
        rebuild(level, node.from, node.to);
      } else if (node.bounds.contains(rectangle)) {
        return;
      } else {
        put(level, node.from, node.bounds.union(rectangle));
      }
    }
    if (hasNewChild && count(height, ByteTree.NOTHING, null) > MAX_CHILDREN) {
      rebuild(height + 1, ByteTree.NOTHING, null);
    }
  }

  void remove(Rectangle rectangle, byte[] primaryKey) {
    byte[] position = positionOf(rectangle, primaryKey);
    int height = height();
    tree.remove(key(0, position));
    for (int level = 1; level <= height; level++) {
      Node node = nodeAt(level, position);
      if (count(level - 1, node.from, node.to) < MIN_CHILDREN) {
        mergeWithSibling(node);
      } else if (node.bounds.surrounds(rectangle) && level == 1) {
        return;
      } else {
        rebuild(level, node.from, node.to);
      }
    }
    if (height > 0 && count(height, ByteTree.NOTHING, null) == 1) {
      tree.remove(key(height, ByteTree.NOTHING));
    }
  }

  /// What a level has in a range of positions. The first and last node are cut off to fit.
  List<Node> entries(int level, byte[] from, byte @Nullable [] to) {
    var entries = new ArrayList<Node>();
    byte[] end = endKey(level, to);
    byte[] key = (level == 0 ? tree.seek(key(0, from)) : seekNode(level, from)) ? tree.key() : end;
    while (Arrays.compareUnsigned(key, end) < 0) {
      byte[] start = level > 0 && entries.isEmpty() ? from : positionIn(key);
      Rectangle bounds = Rectangle.decode(tree.value(), dimensions);
      key = tree.next() ? tree.key() : end;
      entries.add(
          new Node(
              level, start, Arrays.compareUnsigned(key, end) < 0 ? positionIn(key) : to, bounds));
    }
    return entries;
  }

  /// Whether a tuple that was found earlier is still there, unmoved.
  boolean stillHas(Node tuple) {
    return Arrays.equals(tree.get(key(0, tuple.from)), tuple.bounds.encode());
  }

  static byte[] primaryKeyOf(Node tuple, int dimensions) {
    return Arrays.copyOfRange(tuple.from, dimensions * Long.BYTES, tuple.from.length);
  }

  /// A first child joins the next, and any other the one before, so both have the same parent.
  private void mergeWithSibling(Node node) {
    Node first = node;
    Node second = node;
    if (node.to != null
        && (node.from.length == 0 || tree.contains(key(node.level + 1, node.from)))) {
      second = nodeAt(node.level, node.to);
    } else {
      tree.seek(key(node.level, node.from));
      tree.previous();
      first = nodeAt(node.level, positionIn(tree.key()));
    }
    tree.remove(key(node.level, second.from));
    rebuild(node.level, first.from, second.to);
  }

  /// Writes the node for a range, or two if its children are too many for one.
  private void rebuild(int level, byte[] from, byte @Nullable [] to) {
    List<Node> children = entries(level - 1, from, to);
    int cut = children.size() > MAX_CHILDREN ? bestCut(children) : children.size();
    Rectangle bounds = union(children.subList(0, cut));
    if (!Arrays.equals(tree.get(key(level, from)), bounds.encode())) {
      put(level, from, bounds);
    }
    if (cut < children.size()) {
      put(level, children.get(cut).from, union(children.subList(cut, children.size())));
    }
  }

  /// The one that leaves the least margin, which is where the curve jumps, if it does.
  private static int bestCut(List<Node> children) {
    int best = children.size() / 2;
    double least = marginAfter(best, children);
    for (int cut = MIN_CHILDREN; cut <= children.size() - MIN_CHILDREN; cut++) {
      double margin = marginAfter(cut, children);
      if (margin < least) {
        least = margin;
        best = cut;
      }
    }
    return best;
  }

  private static double marginAfter(int cut, List<Node> children) {
    return union(children.subList(0, cut)).margin()
        + union(children.subList(cut, children.size())).margin();
  }

  private static Rectangle union(List<Node> nodes) {
    return nodes.stream().map(Node::bounds).reduce(Rectangle::union).orElseThrow();
  }

  private Node nodeAt(int level, byte[] position) {
    seekNode(level, position);
    byte[] from = positionIn(tree.key());
    Rectangle bounds = Rectangle.decode(tree.value(), dimensions);
    byte[] next = tree.next() ? tree.key() : null;
    return new Node(
        level, from, next != null && next[0] == level ? positionIn(next) : null, bounds);
  }

  /// Goes to the node whose range has the position.
  private boolean seekNode(int level, byte[] position) {
    byte[] key = key(level, position);
    return tree.seek(tree.rankOf(Arrays.copyOf(key, key.length + 1)) - 1);
  }

  private long count(int level, byte[] from, byte @Nullable [] to) {
    return tree.rankOf(endKey(level, to)) - tree.rankOf(key(level, from));
  }

  private void put(int level, byte[] position, Rectangle bounds) {
    tree.put(key(level, position), bounds.encode());
  }

  private static byte[] positionOf(Rectangle rectangle, byte[] primaryKey) {
    return KeyEncoding.joined(rectangle.placeOnCurve(), primaryKey);
  }

  private static byte[] positionIn(byte[] key) {
    return Arrays.copyOfRange(key, 1, key.length);
  }

  private static byte[] endKey(int level, byte @Nullable [] to) {
    return to == null ? key(level + 1, ByteTree.NOTHING) : key(level, to);
  }

  private static byte[] key(int level, byte[] position) {
    return KeyEncoding.joined(new byte[] {(byte) level}, position);
  }
}
