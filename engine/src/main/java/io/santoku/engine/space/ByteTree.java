package io.santoku.engine.space;

import io.santoku.engine.Entry;
import io.santoku.engine.StreamItems;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A reusable handle on an ordered map from bytes to bytes, with a position. Every index is one.
///
/// It is stored as one key's collection, and so is logged, saved, undone and compacted like any
/// other. Its first item is the model for its [KeyHints]. A change loses the position, and two
/// handles must not be on one tree while either changes it.
final class ByteTree implements AutoCloseable {
  static final byte[] NOTHING = {};
  private static final int KEPT_BYTES = 16 << 10;

  private final Transaction transaction;
  private final Entry entry;
  private final StreamItems items;
  private final GrowableBuffer name;
  private final GrowableBuffer staging;
  private final Slice rest = new Slice();
  private final Slice value = new Slice();
  private byte[] model = NOTHING;

  /// What it is on, if it can stay there for as long as the transaction's era lasts.
  private @Nullable TreeName opened;

  private long openedInEra;
  private @Nullable ByteTree sibling;

  ByteTree(Transaction transaction, Allocator allocator) {
    this.transaction = transaction;
    this.entry = new Entry(transaction);
    this.items = new StreamItems(transaction);
    this.name = new GrowableBuffer(allocator);
    this.staging = new GrowableBuffer(allocator);
  }

  /// Has two handles tell each other where they go.
  void pairWith(ByteTree other) {
    sibling = other;
    other.sibling = this;
  }

  /// A tree that does not exist is empty. The position is then undefined.
  ByteTree open(TreeName tree) {
    if (tree.equals(opened) && openedInEra == transaction.era()) {
      return this;
    }
    if (sibling != null && tree.equals(sibling.opened)) {
      sibling.opened = null;
    }
    opened = null;
    name.truncate(0);
    tree.writeTo(name.extend(TreeName.BYTES));
    items.open(entry.find(tree.database(), name.address(), TreeName.BYTES, tree.hash()));
    model = items.first() ? items.value().toByteArray() : NOTHING;
    opened = tree;
    openedInEra = transaction.era();
    return this;
  }

  long size() {
    return Math.max(items.size() - 1, 0);
  }

  long memoryBytes() {
    return entry.exists() ? entry.footprintBytes() : 0;
  }

  byte @Nullable [] get(byte[] key) {
    return contains(key) ? value() : null;
  }

  /// A hint that these keys are about to be looked for.
  void expect(List<byte[]> keys) {
    var numbers = new long[keys.size()];
    Arrays.setAll(numbers, i -> KeyHints.numberOf(keys.get(i), model));
    items.expect(numbers, numbers.length);
  }

  /// Goes to the key, if it is there.
  boolean contains(byte[] key) {
    return items.find(stage(key, NOTHING), rest);
  }

  /// Goes to the first key that is not before this one. Like every move, it returns whether there
  /// is such a key.
  boolean seek(byte[] key) {
    return items.seek(stage(key, NOTHING), rest);
  }

  /// The rank may be the size, from where [#previous] leads to the last key.
  boolean seek(long rank) {
    return entry.exists() && items.seek(rank + 1);
  }

  boolean next() {
    return items.next();
  }

  boolean previous() {
    return entry.exists() && items.previous() && items.number() != KeyHints.MODEL_NUMBER;
  }

  /// How many keys are before this one. It moves the position.
  long rankOf(byte[] key) {
    return seek(key) ? items.rank() - 1 : size();
  }

  byte[] key() {
    return KeyHints.keyOf(items.number(), items.name(), model);
  }

  byte[] value() {
    return items.value().toByteArray();
  }

  void put(byte[] key, byte[] newValue) {
    if (!entry.exists()) {
      model = Arrays.copyOf(key, Math.min(key.length, KeyHints.MAX_MODEL_BYTES));
      stage(model, model);
      items.put(KeyHints.MODEL_NUMBER, rest, value, Cause.NONE);
    }
    items.put(stage(key, newValue), rest, value, Cause.NONE);
  }

  void remove(byte[] key) {
    if (size() == 1 && contains(key)) {
      clear();
    } else {
      items.remove(stage(key, NOTHING), rest, Cause.NONE);
    }
  }

  /// In constant time.
  void clear() {
    items.clear(Cause.NONE);
  }

  /// Gives all that it holds to another tree, in the place of what that held, in constant time.
  /// Both handles must then be opened again.
  void moveTo(ByteTree target) {
    opened = null;
    target.opened = null;
    if (entry.exists()) {
      entry.moveTo(target.entry);
    } else {
      target.clear();
    }
  }

  @Override
  public void close() {
    items.close();
    name.close();
    staging.close();
  }

  /// Returns the key's number, and leaves the rest of it and the value off-heap.
  private long stage(byte[] key, byte[] stagedValue) {
    long number = KeyHints.numberOf(key, model);
    int restLength = key.length - KeyHints.lengthOf(number);
    staging.clear(KEPT_BYTES);
    long start = staging.extend(restLength + stagedValue.length);
    Memory.copy(key, key.length - restLength, start, restLength);
    Memory.copy(stagedValue, 0, start + restLength, stagedValue.length);
    rest.wrap(start, restLength);
    value.wrap(start + restLength, stagedValue.length);
    return number;
  }
}
