package io.santoku.engine;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A look at a key just as it is stored, for its [KeyRule]: what has expired is still there, and
/// looking changes nothing.
///
/// Whoever holds a rule's locks knows that its keys stay as they are. So a key's partition is
/// needed only against its neighbours, and only for the moment of the look.
public final class StoredHash implements AutoCloseable {
  private static final int KEPT_NAME_BYTES = 1024;

  private final Transaction transaction;
  private final Entry entry;
  private final ItemEditor items;
  private final GrowableBuffer name;
  private final Slice value = new Slice();
  private long slot;

  public StoredHash(Transaction transaction) {
    this.transaction = transaction;
    this.entry = new Entry(transaction);
    this.items = new ItemEditor(transaction, ValueType.HASH);
    this.name = new GrowableBuffer(transaction.store().allocator);
  }

  /// What `reader` makes of the key, or null if there is none. The other methods are for `reader`.
  ///
  /// @throws LockBusyException if the transaction cannot wait for the key's partition
  public <T> @Nullable T read(int database, byte[] key, Function<StoredHash, @Nullable T> reader) {
    Store store = transaction.store();
    long address = stage(key);
    long hash = store.hash(address, key.length);
    int partition = PartitionLocks.partitionOf(hash);
    boolean isBorrowed = transaction.borrow(partition);
    try {
      transaction.recorder.reading(database, partition);
      long record = store.database(database).directory.find(partition, hash, address, key.length);
      if (record == 0) {
        return null;
      }
      if (entry.at(database, record, hash).holds(ValueType.HASH)) {
        items.open(entry);
      }
      return reader.apply(this);
    } finally {
      if (isBorrowed) {
        transaction.giveBack(partition);
      }
    }
  }

  public ValueType type() {
    return entry.type();
  }

  /// As [Entry#deadline].
  public long deadline() {
    return entry.deadline();
  }

  /// The earliest of any of its fields, or [Records#NO_DEADLINE].
  public long firstFieldDeadline() {
    return Records.fieldDeadline(entry.record());
  }

  /// Goes to a field, if the key, which must be a hash, has it.
  public boolean find(byte[] field) {
    slot = items.form().find(Items.NO_NUMBER, stage(field), field.length);
    return slot != 0;
  }

  public Slice value() {
    return Items.value(slot, value);
  }

  /// As [HashValue#deadline].
  public long fieldDeadline() {
    return Items.number(slot);
  }

  @Override
  public void close() {
    items.close();
    name.close();
  }

  private long stage(byte[] bytes) {
    name.clear(KEPT_NAME_BYTES);
    long address = name.extend(bytes.length);
    Memory.copy(bytes, 0, address, bytes.length);
    return address;
  }
}
