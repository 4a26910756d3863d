package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.BitSet;

/// `BITSET` indexes: lists of primary keys, one of all tuples and one for each bit.
///
///     | list: u16 | primary key |
///
/// The list of all tuples holds each one's bits. Only the first [#LISTED_BITS] have lists of their
/// own, which bounds what one long string can cost.
final class BitsetMethod implements IndexMethod {
  static final int LISTED_BITS = 256;
  static final int ALL_TUPLES = 0;
  static final int LIST_BYTES = 2;

  @Override
  public void checkDefinition(Index index) {
    index.requireOnePlainPart("BITSET can not be unique");
    FieldType type = index.parts().getFirst().type();
    if (type != FieldType.UNSIGNED && type != FieldType.STRING) {
      throw index.refuseDefinition("BITSET index field type must be NUM or STR");
    }
  }

  @Override
  public void add(ByteTree tree, Index index, Indexed tuple) {
    BitSet bits = BitSet.valueOf(bytesOf(index.firstPartOf(tuple)));
    tree.put(entry(ALL_TUPLES, tuple.primaryKey()), bits.toByteArray());
    for (int list : listsOf(bits)) {
      tree.put(entry(list, tuple.primaryKey()), ByteTree.NOTHING);
    }
  }

  @Override
  public void remove(ByteTree tree, Index index, Indexed tuple) {
    for (int list : listsOf(BitSet.valueOf(bytesOf(index.firstPartOf(tuple))))) {
      tree.remove(entry(list, tuple.primaryKey()));
    }
    tree.remove(entry(ALL_TUPLES, tuple.primaryKey()));
  }

  @Override
  public Search search(Index index, IteratorType iterator, byte[] key) {
    var reader = new MessageReader(key);
    if (reader.readArrayHeader() == 0 && iterator != IteratorType.ALL) {
      throw ErrorCode.PARTIAL_KEY.with("BITSET", 1, 0);
    }
    Keys.ofSearch(index, key);
    return switch (iterator) {
      case ALL -> new BitsetSearch(iterator, ByteTree.NOTHING);
      case EQ, BITS_ALL_SET, BITS_ANY_SET, BITS_ALL_NOT_SET ->
          new BitsetSearch(iterator, bytesOf(reader));
      default -> throw index.refuseFeature("requested iterator type");
    };
  }

  @Override
  public long size(ByteTree tree) {
    return tree.rankOf(entry(ALL_TUPLES + 1, ByteTree.NOTHING));
  }

  static int[] listsOf(BitSet bits) {
    return bits.get(0, LISTED_BITS).stream().map(bit -> ALL_TUPLES + 1 + bit).toArray();
  }

  static byte[] entry(int list, byte[] primaryKey) {
    var entry = new byte[LIST_BYTES + primaryKey.length];
    entry[0] = (byte) (list >> Byte.SIZE);
    entry[1] = (byte) list;
    System.arraycopy(primaryKey, 0, entry, LIST_BYTES, primaryKey.length);
    return entry;
  }

  /// Lowest bits first.
  private static byte[] bytesOf(MessageReader value) {
    if (value.type() == MessageType.STRING) {
      return value.readPayload();
    }
    long number = value.readInteger();
    var bytes = new byte[Long.BYTES];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (number >>> (Byte.SIZE * i));
    }
    return bytes;
  }
}
