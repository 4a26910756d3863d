package io.santoku.engine.space;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.KeyRuleException;
import io.santoku.engine.StoredHash;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads and writes the tuples of tables over keys, for one [Spaces]. A write only changes the
/// hash, as a command would, and the table's [PrefixTable] does the rest.
final class HashRows implements AutoCloseable {
  private static final int KEPT_BYTES = 16 << 10;

  private final Transaction transaction;
  private final StoredHash stored;
  private final Entry entry;
  private final HashValue hash;
  private final GrowableBuffer keyBytes;
  private final GrowableBuffer fieldBytes;
  private final GrowableBuffer valueBytes;

  HashRows(Transaction transaction) {
    this.transaction = transaction;
    this.stored = new StoredHash(transaction);
    this.entry = new Entry(transaction);
    this.hash = new HashValue(transaction);
    this.keyBytes = new GrowableBuffer(transaction.store().allocator());
    this.fieldBytes = new GrowableBuffer(transaction.store().allocator());
    this.valueBytes = new GrowableBuffer(transaction.store().allocator());
  }

  /// The tuple that a [RowStub] stands for, or null if that has expired. It uses no [ByteTree].
  byte @Nullable [] tupleOf(HashLayout layout, byte[] stub) {
    return transaction.hasPassed(RowStub.deadline(stub)) ? null : storedTupleOf(layout, stub);
  }

  /// As [#tupleOf], whatever the time.
  byte @Nullable [] storedTupleOf(HashLayout layout, byte[] stub) {
    byte[] key = layout.keyOf(stub);
    return read(layout, key, found -> layout.tupleOf(key, found, HashLayout.AS_STORED));
  }

  <T> @Nullable T read(HashLayout layout, byte[] key, Function<StoredHash, @Nullable T> reader) {
    return stored.read(layout.prefix.database(), key, reader);
  }

  void deleteExpiredFields(HashLayout layout, byte[] stub) {
    Slice key = stage(layout.keyOf(stub), keyBytes);
    long keyHash = transaction.store().hash(key.address(), key.length());
    transaction
        .enforcement()
        .expiring(
            keyHash,
            () ->
                hash.open(
                    entry.find(layout.prefix.database(), key.address(), key.length(), keyHash)));
  }

  /// Sets the fields whose columns differ, and leaves all others and the key's deadline alone.
  void write(Space space, byte @Nullable [] old, byte @Nullable [] replacement) {
    HashLayout layout = space.hashLayout();
    if (!layout.hasDatabase) {
      throw ErrorCode.ILLEGAL_PARAMS.with("there is no database " + layout.prefix.database());
    } else if (replacement != null && transaction.hasOutgrownLimit(layout.prefix.database())) {
      throw WriteRefusals.outOfMemory();
    }
    byte[] name = layout.keyOf(Objects.requireNonNull(replacement == null ? old : replacement));
    Slice key = stage(name, keyBytes);
    long keyHash = transaction.store().hash(key.address(), key.length());
    try {
      transaction
          .enforcement()
          .enforcing(() -> {
            entry.find(layout.prefix.database(), key.address(), key.length(), keyHash);
            if (replacement != null) {
              setColumns(layout, name, old, replacement);
            } else if (entry.exists()) {
              entry.delete(Cause.DEL);
            }
          });
    } catch (KeyRuleException refusal) {
      throw refusal.getCause() instanceof BoxException reason ? reason : refusal;
    }
  }

  @Override
  public void close() {
    stored.close();
    keyBytes.close();
    fieldBytes.close();
    valueBytes.close();
  }

  private void setColumns(
      HashLayout layout, byte[] key, byte @Nullable [] old, byte[] replacement) {
    byte[][] columns = columnsOf(layout, replacement);
    byte[][] oldColumns = old == null ? new byte[columns.length][] : columnsOf(layout, old);
    if (entry.exists() && !entry.holds(ValueType.HASH)) {
      throw ErrorCode.ILLEGAL_PARAMS.with("key " + Misfits.quoted(key) + " is not a hash");
    }
    entry.touch();
    hash.open(entry);
    var removed = new ArrayList<byte[]>();
    for (int i = 1; i < columns.length; i++) {
      var column = new MessageReader(columns[i]);
      if (column.type() == MessageType.NIL) {
        removed.add(layout.fieldName(i));
      } else if (!Arrays.equals(columns[i], oldColumns[i])) {
        Slice value = stage(FieldText.print(column), valueBytes);
        hash.put(stage(layout.fieldName(i), fieldBytes), value, NO_DEADLINE, Cause.HSET);
      }
    }
    // Last, or the key might go for a moment, and its deadline with it.
    removed.forEach(field -> hash.remove(stage(field, fieldBytes), Cause.HDEL));
    if (!entry.exists()) {
      throw ErrorCode.ILLEGAL_PARAMS.with(
          "a row of a table over keys needs a column that is not null besides its primary key,"
              + " since a hash cannot be empty");
    }
  }

  /// Each as MessagePack, with nil for those that the tuple leaves out.
  private static byte[][] columnsOf(HashLayout layout, byte[] tuple) {
    var reader = new MessageReader(tuple);
    int count = reader.readArrayHeader();
    if (count > layout.columnCount()) {
      throw ErrorCode.EXACT_FIELD_COUNT.with(count, layout.columnCount());
    }
    var columns = new byte[layout.columnCount()][];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i < count ? reader.readEncoded() : Messages.encode(null);
    }
    return columns;
  }

  private static Slice stage(byte[] bytes, GrowableBuffer buffer) {
    buffer.clear(KEPT_BYTES);
    long address = buffer.extend(bytes.length);
    Memory.copy(bytes, 0, address, bytes.length);
    return new Slice().wrap(address, bytes.length);
  }
}
