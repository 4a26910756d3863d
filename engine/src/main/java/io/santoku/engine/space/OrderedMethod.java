package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import java.util.Arrays;

/// `TREE` and `HASH` indexes, which differ only in what they allow.
///
/// A primary index maps each key to its tuple. In a secondary one, a key is followed by the primary
/// key, which makes it unique, and the value is the length of that.
final class OrderedMethod implements IndexMethod {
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
    for (byte[] source : tuple.sources()) {
      for (int element = 0, count = Keys.countIn(index, source); element < count; element++) {
        byte[] key = Keys.ofTuple(index, source, element);
        byte[] entry = KeyEncoding.joined(key, tuple.primaryKey());
        if (index.isUnique()
            && tree.seek(key)
            && KeyEncoding.startsWith(tree.key(), key)
            && !Arrays.equals(tree.key(), entry)
            && !Keys.hasNull(index, source, element)) {
          throw ErrorCode.TUPLE_FOUND.with(index.name(), index.spaceName());
        }
        tree.put(entry, Messages.encode(tuple.primaryKey().length));
      }
    }
  }

  @Override
  public void remove(ByteTree tree, Index index, Indexed tuple) {
    for (byte[] source : tuple.sources()) {
      for (int element = 0, count = Keys.countIn(index, source); element < count; element++) {
        tree.remove(KeyEncoding.joined(Keys.ofTuple(index, source, element), tuple.primaryKey()));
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
