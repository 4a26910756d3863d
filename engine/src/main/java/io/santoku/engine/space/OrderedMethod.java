package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import java.util.Arrays;
import java.util.Map;

/// `TREE` and `HASH` indexes, which differ only in what they allow.
///
/// A primary index maps each key to its tuple. In a secondary one, a key is followed by the primary
/// key, which makes it unique, and the value is the length of that.
final class OrderedMethod implements IndexMethod {
  /// Every entry repeats the primary key, so those of a multikey index can be far larger than their
  /// tuple.
  private static final int MAX_ENTRY_BYTES_PER_TUPLE = 64 << 20;

  /// Of the primary key, from the value of a secondary index's entry.
  static int lengthIn(byte[] value) {
    return (int) new MessageReader(value).readInteger();
  }

  /// The key and the value that stand for a tuple in an index that is not multikey.
  static Map.Entry<byte[], byte[]> pairOf(Index index, byte[] primaryKey, byte[] tuple) {
    return index.isPrimary()
        ? Map.entry(primaryKey, tuple)
        : Map.entry(
            KeyEncoding.joined(Keys.ofTuple(index, tuple), primaryKey),
            Messages.encode(primaryKey.length));
  }

  @Override
  public void checkDefinition(Index index) {
    if (index.type() == IndexType.HASH) {
      if (index.parts().stream().anyMatch(KeyPart::isNullable)) {
        throw ErrorCode.UNSUPPORTED.with("HASH", "nullable parts");
      } else if (!index.isUnique()) {
        throw index.refuseDefinition("HASH index must be unique");
      } else if (index.isMultikey()) {
        throw index.refuseDefinition("HASH index cannot be multikey");
      } else if (index.functionId() != 0) {
        throw index.refuseDefinition("HASH index can not use a function");
      }
    }
    for (KeyPart part : index.parts()) {
      if (part.type() == FieldType.ANY
          || part.type() == FieldType.ARRAY
          || part.type() == FieldType.MAP) {
        throw index.refuseDefinition("field type '" + part.type().label() + "' is not supported");
      }
    }
  }

  @Override
  public void add(ByteTree tree, Index index, Indexed tuple) {
    byte[] value = Messages.encode(tuple.primaryKey().length);
    long bytes = 0;
    for (byte[] source : tuple.sources()) {
      for (var keys = new SecondaryKeys(index, source); keys.next(); ) {
        byte[] key = keys.key();
        byte[] entry = KeyEncoding.joined(key, tuple.primaryKey());
        if (bytes > MAX_ENTRY_BYTES_PER_TUPLE) {
          throw index.refuseFeature("more than 64 MB of keys for one tuple");
        }
        bytes += entry.length;
        if (index.isUnique()
            && !keys.hasNull()
            && tree.seek(key)
            && KeyEncoding.startsWith(tree.key(), key)
            && !Arrays.equals(tree.key(), entry)) {
          throw ErrorCode.TUPLE_FOUND.with(index.name(), index.spaceName());
        }
        tree.put(entry, value);
      }
    }
  }

  @Override
  public void remove(ByteTree tree, Index index, Indexed tuple) {
    for (byte[] source : tuple.sources()) {
      for (var keys = new SecondaryKeys(index, source); keys.next(); ) {
        tree.remove(KeyEncoding.joined(keys.key(), tuple.primaryKey()));
      }
    }
  }

  @Override
  public Search search(Index index, IteratorType iterator, byte[] key) {
    int count = new MessageReader(key).readArrayHeader();
    boolean isHash = index.type() == IndexType.HASH;
    boolean mayBeEmpty = !isHash || iterator == IteratorType.ALL || iterator == IteratorType.GT;
    if (isHash && count < index.parts().size() && !(count == 0 && mayBeEmpty)) {
      throw ErrorCode.PARTIAL_KEY.with("HASH", index.parts().size(), count);
    }
    byte[] prefix = Keys.ofSearch(index, key);
    if (isHash
        ? !mayBeEmpty && iterator != IteratorType.EQ
        : iterator.compareTo(IteratorType.GT) > 0) {
      throw index.refuseFeature("requested iterator type");
    }
    boolean isExact =
        iterator == IteratorType.EQ && index.isPrimary() && count == index.parts().size();
    return new RangeSearch(
        iterator,
        isHash && iterator == IteratorType.ALL ? ByteTree.NOTHING : prefix,
        index.isPrimary(),
        isExact);
  }
}
