package io.santoku.engine.space;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A search of a [BitsetMethod]'s lists, in the order of primary keys. The lists of the key's bits
/// propose tuples, and each tuple's own bits decide. It remembers only how far it has come.
final class BitsetSearch implements IndexMethod.Search {
  private final IteratorType iterator;
  private final BitSet wanted;
  private final int keyBits;

  /// Empty if they cannot narrow the search.
  private final int[] lists;

  /// The lowest primary key that is still to be looked at, or null at the end.
  private byte @Nullable [] from = ByteTree.NOTHING;

  BitsetSearch(IteratorType iterator, byte[] key) {
    this.iterator = iterator;
    this.wanted = BitSet.valueOf(key);
    this.keyBits = Byte.SIZE * key.length;
    boolean isNarrowed =
        iterator == IteratorType.BITS_ANY_SET
            ? wanted.length() <= BitsetMethod.LISTED_BITS
            : iterator != IteratorType.BITS_ALL_NOT_SET;
    this.lists = isNarrowed ? BitsetMethod.listsOf(wanted) : new int[0];
    // As in Tarantool, no tuple has all of no bits.
    if (wanted.isEmpty()
        && (iterator == IteratorType.BITS_ALL_SET || iterator == IteratorType.BITS_ANY_SET)) {
      from = null;
    }
  }

  @Override
  public byte @Nullable [] next(ByteTree tree, boolean isUndisturbed) {
    while (from != null) {
      byte[] proposed =
          iterator == IteratorType.BITS_ANY_SET && lists.length > 0
              ? firstInAny(tree, from)
              : firstInAll(tree, from);
      byte[] found = proposed == null ? null : first(tree, BitsetMethod.ALL_TUPLES, proposed);
      from = found == null ? null : Arrays.copyOf(found, found.length + 1);
      if (found != null && matches(BitSet.valueOf(tree.value()))) {
        return found;
      }
    }
    return null;
  }

  @Override
  public byte[] position() {
    return Objects.requireNonNull(from);
  }

  @Override
  public void continueAfter(byte[] position) {
    from = from == null ? null : position;
  }

  /// As in Tarantool, `EQ` compares only as many bytes as the key has.
  private boolean matches(BitSet bits) {
    return switch (iterator) {
      case EQ -> bits.get(0, keyBits).equals(wanted);
      case BITS_ANY_SET -> bits.intersects(wanted);
      case BITS_ALL_NOT_SET -> !bits.intersects(wanted);
      default -> {
        bits.and(wanted);
        yield bits.equals(wanted);
      }
    };
  }

  /// Each list in turn leaps to where the one before has got, until all agree.
  private byte @Nullable [] firstInAll(ByteTree tree, byte[] lowest) {
    byte[] candidate = lowest;
    for (int turn = 0, agreed = 0; agreed < lists.length; turn = (turn + 1) % lists.length) {
      byte[] found = first(tree, lists[turn], candidate);
      if (found == null) {
        return null;
      }
      agreed = Arrays.equals(found, candidate) ? agreed + 1 : 1;
      candidate = found;
    }
    return candidate;
  }

  private byte @Nullable [] firstInAny(ByteTree tree, byte[] lowest) {
    byte[] least = null;
    for (int list : lists) {
      byte[] found = first(tree, list, lowest);
      if (found != null && (least == null || Arrays.compareUnsigned(found, least) < 0)) {
        least = found;
      }
    }
    return least;
  }

  private static byte @Nullable [] first(ByteTree tree, int list, byte[] lowest) {
    if (!tree.seek(BitsetMethod.entry(list, lowest))) {
      return null;
    }
    byte[] entry = tree.key();
    return KeyEncoding.startsWith(entry, BitsetMethod.entry(list, ByteTree.NOTHING))
        ? Arrays.copyOfRange(entry, BitsetMethod.LIST_BYTES, entry.length)
        : null;
  }
}
