package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The [encoded][KeyEncoding] keys from one, which it takes in, to another, which it does not.
///
/// @param to null for no bound
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
record EncodedRange(byte[] from, byte @Nullable [] to) {
  static final EncodedRange ALL = new EncodedRange(ByteTree.NOTHING, null);

  static EncodedRange of(Index index, KeyRange range) {
    byte[] low = Keys.ofBound(index, range.low());
    byte[] high =
        Arrays.equals(range.low(), range.high()) ? low : Keys.ofBound(index, range.high());
    return new EncodedRange(
        low.length == 0 || range.includesLow() ? low : KeyEncoding.after(low),
        high.length == 0 ? null : range.includesHigh() ? KeyEncoding.after(high) : high);
  }

  static EncodedRange of(IteratorType iterator, byte[] prefix) {
    if (prefix.length == 0) {
      return ALL;
    }
    return switch (iterator) {
      case EQ, REQ -> new EncodedRange(prefix, KeyEncoding.after(prefix));
      case LT -> new EncodedRange(ByteTree.NOTHING, prefix);
      case LE -> new EncodedRange(ByteTree.NOTHING, KeyEncoding.after(prefix));
      case GT -> new EncodedRange(KeyEncoding.after(prefix), null);
      default -> new EncodedRange(prefix, null);
    };
  }

  static void requireOrdered(Index index) {
    if (!index.isOrdered()) {
      throw ErrorCode.UNSUPPORTED.with(index.type(), "ranges of keys");
    }
  }

  /// Whether the index can have no more than one entry in the range.
  static boolean isOneKey(Index index, KeyRange range) {
    if (!index.isUnique()
        || !range.includesLow()
        || !range.includesHigh()
        || !Arrays.equals(range.low(), range.high())) {
      return false;
    }
    var key = new MessageReader(range.low());
    int count = key.readArrayHeader();
    for (int i = 0; i < count; i++) {
      if (key.type() == MessageType.NIL) {
        return false;
      }
      key.skip();
    }
    return count == index.parts().size();
  }

  boolean isEmpty() {
    return to != null && Arrays.compareUnsigned(from, to) >= 0;
  }

  /// How many keys of a tree lie before it.
  long firstRank(ByteTree tree) {
    return from.length == 0 ? 0 : tree.rankOf(from);
  }

  /// How many keys of a tree lie before its end.
  long endRank(ByteTree tree) {
    return to == null ? tree.size() : tree.rankOf(to);
  }
}
