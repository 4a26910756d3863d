package io.santoku.engine.effect;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// The effects of one transaction, kept off-heap until it commits. Each is stored as
///
///     | kind: u8 | cause: u8 | database: i32 | number: i64 | keyLength: i32 | bytesLength: i32 |
///     | key | bytes |
///
/// where the kind gives `number` and `bytes` their meaning. This is not a storage format.
public final class EffectBuffer implements Effects, AutoCloseable {
  private enum Kind {
    PUT_STRING,
    WRITE_RANGE,
    SET_DEADLINE,
    DELETE,
    MOVE,
    COPY,
    SWAP,
    FLUSH
  }

  private static final Kind[] KINDS = Kind.values();
  private static final Cause[] CAUSES = Cause.values();

  private static final int CAUSE_OFFSET = 1;
  private static final int DATABASE_OFFSET = 2;
  private static final int NUMBER_OFFSET = 6;
  private static final int KEY_LENGTH_OFFSET = 14;
  private static final int BYTES_LENGTH_OFFSET = 18;
  private static final int HEADER_BYTES = 22;
  private static final int NO_CAUSE = 0;
  private static final int KEPT_BYTES = 64 << 10;

  private final GrowableBuffer buffer;
  private final Slice nothing = new Slice();
  private final Slice replayedKey = new Slice();
  private final Slice replayedBytes = new Slice();

  public EffectBuffer(Allocator allocator) {
    this.buffer = new GrowableBuffer(allocator);
  }

  /// Makes sure that adding an effect with this many bytes of keys and values cannot fail.
  public void reserve(long payloadBytes) {
    buffer.reserve(HEADER_BYTES + payloadBytes);
  }

  public int length() {
    return buffer.length();
  }

  /// Forgets the effects added since [#length] was this.
  public void truncate(int length) {
    buffer.truncate(length);
  }

  public void clear() {
    buffer.clear(KEPT_BYTES);
  }

  public void replay(Effects target) {
    long end = buffer.address() + buffer.length();
    for (long at = buffer.address(); at < end; ) {
      Cause cause = CAUSES[Memory.getByte(at + CAUSE_OFFSET)];
      int database = Memory.getInt(at + DATABASE_OFFSET);
      long number = Memory.getLong(at + NUMBER_OFFSET);
      Slice key = replayedKey.wrap(at + HEADER_BYTES, Memory.getInt(at + KEY_LENGTH_OFFSET));
      Slice bytes =
          replayedBytes.wrap(key.address() + key.length(), Memory.getInt(at + BYTES_LENGTH_OFFSET));
      switch (KINDS[Memory.getByte(at)]) {
        case PUT_STRING -> target.putString(cause, database, key, bytes, number);
        case WRITE_RANGE -> target.writeRange(cause, database, key, (int) number, bytes);
        case SET_DEADLINE -> target.setDeadline(cause, database, key, number);
        case DELETE -> target.delete(cause, database, key);
        case MOVE -> target.move(database, key, (int) number, bytes);
        case COPY -> target.copy(database, key, (int) number, bytes);
        case SWAP -> target.swap(database, (int) number);
        case FLUSH -> target.flush(database);
      }
      at = bytes.address() + bytes.length();
    }
  }

  @Override
  public void putString(Cause cause, int database, Slice key, Slice value, long deadline) {
    add(Kind.PUT_STRING, cause.ordinal(), database, deadline, key, value);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    add(Kind.WRITE_RANGE, cause.ordinal(), database, offset, key, bytes);
  }

  @Override
  public void setDeadline(Cause cause, int database, Slice key, long deadline) {
    add(Kind.SET_DEADLINE, cause.ordinal(), database, deadline, key, nothing);
  }

  @Override
  public void delete(Cause cause, int database, Slice key) {
    add(Kind.DELETE, cause.ordinal(), database, 0, key, nothing);
  }

  @Override
  public void move(int database, Slice key, int targetDatabase, Slice targetKey) {
    add(Kind.MOVE, NO_CAUSE, database, targetDatabase, key, targetKey);
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    add(Kind.COPY, NO_CAUSE, database, targetDatabase, key, targetKey);
  }

  @Override
  public void swap(int database, int otherDatabase) {
    add(Kind.SWAP, NO_CAUSE, database, otherDatabase, nothing, nothing);
  }

  @Override
  public void flush(int database) {
    add(Kind.FLUSH, NO_CAUSE, database, 0, nothing, nothing);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void add(Kind kind, int cause, int database, long number, Slice key, Slice bytes) {
    long at = buffer.extend(HEADER_BYTES + key.length() + bytes.length());
    Memory.putByte(at, kind.ordinal());
    Memory.putByte(at + CAUSE_OFFSET, cause);
    Memory.putInt(at + DATABASE_OFFSET, database);
    Memory.putLong(at + NUMBER_OFFSET, number);
    Memory.putInt(at + KEY_LENGTH_OFFSET, key.length());
    Memory.putInt(at + BYTES_LENGTH_OFFSET, bytes.length());
    Memory.copy(key.address(), at + HEADER_BYTES, key.length());
    Memory.copy(bytes.address(), at + HEADER_BYTES + key.length(), bytes.length());
  }
}
