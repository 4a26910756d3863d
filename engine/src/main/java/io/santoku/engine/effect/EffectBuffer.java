package io.santoku.engine.effect;

import static java.lang.Integer.toUnsignedLong;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Effects gathered off-heap, such as a transaction's until it commits. Each is six [Varints] and
/// two runs of bytes, here as in the log and in snapshots:
///
///     | kind | cause | database | number | keyLength | bytesLength | key | bytes |
///
/// The kind gives `number` and `bytes` their meaning, and a string with flags has those as a
/// seventh varint. Like changes to one collection run together into one effect, so that a command
/// with many items does not repeat its key for each.
public final class EffectBuffer implements Effects, AutoCloseable {
  private static final int MAX_HEADER_BYTES = 40;
  private static final int KEPT_BYTES = 256 << 10;

  private static final int MAX_EXTENDED_BYTES = 64 << 10;

  private final GrowableBuffer buffer;
  private final Slice nothing = new Slice();

  /// Of the last effect, if it may be extended: the offset of its key, which is otherwise zero.
  private int openKey;

  private int openKeyLength;
  private int openDatabase;
  private long openNumber;

  public EffectBuffer(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  /// Makes sure that adding an effect with this many bytes of keys and values cannot fail.
  public void reserve(long payloadBytes) {
    buffer.reserve(MAX_HEADER_BYTES + payloadBytes);
  }

  public long address() {
    return buffer.address();
  }

  public int length() {
    return buffer.length();
  }

  /// Forgets the effects added since [#length] was this.
  public void truncate(int length) {
    buffer.truncate(length);
    seal();
  }

  /// Keeps the effects so far as they are, so that [#truncate] can come back to this length.
  public void seal() {
    openKey = 0;
  }

  public void clear() {
    buffer.clear(KEPT_BYTES);
    seal();
  }

  @Override
  public void putString(
      Cause cause, int database, Slice key, Slice value, long flags, long deadline) {
    reserve((long) key.length() + value.length());
    int kind = flags == 0 ? EffectKind.PUT_STRING.code : EffectKind.FLAGGED_STRING_CODE;
    long at = Varints.put(begin(kind, cause, database, deadline, key), value.length());
    finish(flags == 0 ? at : Varints.put(at, flags), key, value);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    add(EffectKind.WRITE_RANGE, cause, database, offset, key, bytes);
  }

  @Override
  public void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline) {
    long room = putUnfilledCollection(cause, database, key, type, items.length(), deadline);
    Memory.copy(items.address(), room, items.length());
  }

  /// As [#putCollection], and returns the address at which the caller is to put the items.
  public long putUnfilledCollection(
      Cause cause, int database, Slice key, ValueType type, int itemBytes, long deadline) {
    reserve((long) key.length() + itemBytes);
    long at = begin(EffectKind.PUT_COLLECTION.code, cause, database, deadline, key);
    at = Varints.put(at, itemBytes + 1L);
    Memory.copy(key.address(), at, key.length());
    Memory.putByte(at + key.length(), type.code());
    long items = at + key.length() + 1;
    buffer.truncate((int) (items + itemBytes - buffer.address()));
    return items;
  }

  @Override
  public void changeItems(
      Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes) {
    long number = change.numberWith(type);
    reserve((long) key.length() + bytes.length());
    if (cause != Cause.NONE || !isOpenFor(database, key, number)) {
      long at =
          begin(EffectKind.CHANGE_ITEMS.code, cause, database, number, key) + Varints.PADDED_BYTES;
      openKey = (int) (at - buffer.address());
      openKeyLength = key.length();
      openDatabase = database;
      openNumber = number;
      end(at, key);
    }
    buffer.append(bytes.address(), bytes.length());
    Varints.putPadded(
        buffer.address() + openKey - Varints.PADDED_BYTES,
        buffer.length() - openKey - openKeyLength);
  }

  @Override
  public void note(Cause cause, int database, Slice key) {
    add(EffectKind.NOTE, cause, database, 0, key, nothing);
  }

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    add(EffectKind.SET_DEADLINE, cause, database, deadline, key, nothing);
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    add(EffectKind.DELETE, cause, database, 0, key, nothing);
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    add(EffectKind.MOVE, Cause.NONE, database, toUnsignedLong(targetDatabase), key, targetKey);
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    add(EffectKind.COPY, Cause.NONE, database, toUnsignedLong(targetDatabase), key, targetKey);
  }

  @Override
  public void swap(int database, int otherDatabase) {
    add(EffectKind.SWAP, Cause.NONE, database, toUnsignedLong(otherDatabase), nothing, nothing);
  }

  @Override
  public void flush(int database) {
    add(EffectKind.FLUSH, Cause.NONE, database, 0, nothing, nothing);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void add(
      EffectKind kind, Cause cause, int database, long number, Slice key, Slice bytes) {
    reserve((long) key.length() + bytes.length());
    finish(Varints.put(begin(kind.code, cause, database, number, key), bytes.length()), key, bytes);
  }

  private void finish(long at, Slice key, Slice bytes) {
    Memory.copy(key.address(), at, key.length());
    end(at + key.length(), bytes);
  }

  /// Writes into reserved room, and returns where the length of the bytes goes.
  private long begin(int kind, Cause cause, int database, long number, Slice key) {
    seal();
    long at = Varints.put(buffer.address() + buffer.length(), kind);
    at = Varints.put(at, cause.code);
    at = Varints.put(at, toUnsignedLong(database));
    at = Varints.put(at, number);
    return Varints.put(at, key.length());
  }

  private void end(long at, Slice last) {
    Memory.copy(last.address(), at, last.length());
    buffer.truncate((int) (at + last.length() - buffer.address()));
  }

  private boolean isOpenFor(int database, Slice key, long number) {
    return openKey != 0
        && openNumber == number
        && openDatabase == database
        && openKeyLength == key.length()
        && buffer.length() - openKey - openKeyLength < MAX_EXTENDED_BYTES
        && Memory.equal(buffer.address() + openKey, key.address(), key.length());
  }
}
