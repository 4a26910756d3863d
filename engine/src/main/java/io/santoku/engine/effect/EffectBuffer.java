package io.santoku.engine.effect;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Effects gathered off-heap, such as a transaction's until it commits. Each is six [Varints] and
/// two runs of bytes, here as in the log and in snapshots:
///
///     | kind | cause | database | number | keyLength | bytesLength | key | bytes |
///
/// The kind gives `number` and `bytes` their meaning.
public final class EffectBuffer implements Effects, AutoCloseable {
  private static final int MAX_HEADER_BYTES = 32;
  private static final int KEPT_BYTES = 256 << 10;

  private final GrowableBuffer buffer;
  private final Slice nothing = new Slice();
  private final EffectReader reader = new EffectReader();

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
  }

  public void clear() {
    buffer.clear(KEPT_BYTES);
  }

  public void replay(Effects target) {
    reader.wrap(buffer.address(), buffer.length());
    while (reader.next()) {
      reader.sendTo(target);
    }
  }

  @Override
  public void putString(Cause cause, int database, Slice key, Slice value, long deadline) {
    add(EffectKind.PUT_STRING, cause, database, deadline, key, value);
  }

  @Override
  public void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes) {
    add(EffectKind.WRITE_RANGE, cause, database, offset, key, bytes);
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
    add(EffectKind.MOVE, Cause.NONE, database, targetDatabase, key, targetKey);
  }

  @Override
  public void copy(int database, Slice key, int targetDatabase, Slice targetKey) {
    add(EffectKind.COPY, Cause.NONE, database, targetDatabase, key, targetKey);
  }

  @Override
  public void swap(int database, int otherDatabase) {
    add(EffectKind.SWAP, Cause.NONE, database, otherDatabase, nothing, nothing);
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
    long at = buffer.extend(MAX_HEADER_BYTES + key.length() + bytes.length());
    at = Varints.put(at, kind.code);
    at = Varints.put(at, cause.code);
    at = Varints.put(at, database);
    at = Varints.put(at, number);
    at = Varints.put(at, key.length());
    at = Varints.put(at, bytes.length());
    Memory.copy(key.address(), at, key.length());
    Memory.copy(bytes.address(), at + key.length(), bytes.length());
    buffer.truncate((int) (at + key.length() + bytes.length() - buffer.address()));
  }
}
