package io.santoku.redis.hyperloglog;

import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// A working copy of a HyperLogLog. The key sees none of its changes until they are all made, so a
/// value that turns out to be corrupt is left as it was.
final class Draft implements AutoCloseable {
  private static final int KEPT_BYTES = 32 << 10;

  private final Store store;
  private final Slice view = new Slice();
  private GrowableBuffer value;
  private GrowableBuffer spare;

  Draft(Store store, Allocator allocator) {
    this.store = store;
    this.value = new GrowableBuffer(allocator);
    this.spare = new GrowableBuffer(allocator);
  }

  /// Starts from a key whose header has been checked, or from nothing if it is missing.
  void load(Entry entry) {
    value.clear(KEPT_BYTES);
    if (entry.exists()) {
      value.append(entry.value().address(), entry.value().length());
    } else {
      Header.writeSparse(value.extend(Header.BYTES));
      SparseRegisters.appendEmpty(value);
    }
  }

  /// Returns whether the register was lower.
  boolean raise(int register, int rank) {
    if (!Header.isDense(value.address())) {
      long maxBytes = Math.min(store.encodings().sparseHyperLogLogBytes(), Entry.MAX_STRING_BYTES);
      SparseRegisters.Outcome outcome = SparseRegisters.raise(value, register, rank, maxBytes);
      if (outcome != SparseRegisters.Outcome.NEEDS_DENSE) {
        return outcome == SparseRegisters.Outcome.RAISED;
      }
      makeDense();
    }
    return DenseRegisters.raise(value.address() + Header.BYTES, register, rank);
  }

  /// Raises every register to at least that of these dense ones.
  void raiseTo(long registers) {
    for (int i = 0; i < Elements.REGISTERS && !Header.isDense(value.address()); i++) {
      int rank = DenseRegisters.get(registers, i);
      if (rank > 0) {
        raise(i, rank);
      }
    }
    if (Header.isDense(value.address())) {
      DenseRegisters.mergeInto(registers, value.address() + Header.BYTES);
    }
  }

  void makeDense() {
    if (Header.isDense(value.address())) {
      return;
    }
    spare.clear(KEPT_BYTES);
    spare.append(value.address(), Header.BYTES);
    long registers = spare.extend(DenseRegisters.BYTES);
    Header.markDense(spare.address());
    Memory.zero(registers, DenseRegisters.BYTES);
    SparseRegisters.mergeInto(view.wrap(value.address(), value.length()), registers);
    GrowableBuffer sparse = value;
    value = spare;
    spare = sparse;
  }

  /// Writes the stretch that differs back to the key that was loaded, as one `PFADD`.
  void save(Entry entry) {
    long start = value.address();
    Header.markStale(start);
    Slice old = entry.value();
    if (!entry.exists() || value.length() < old.length()) {
      entry.setString(view.wrap(start, value.length()), entry.deadline(), Cause.PFADD);
      return;
    }
    int first = Memory.equal(start, old.address(), Header.BYTES) ? Header.BYTES : 0;
    while (first < old.length() && Memory.getByte(start + first) == old.byteAt(first)) {
      first++;
    }
    int end = value.length();
    while (end > first
        && end <= old.length()
        && Memory.getByte(start + end - 1) == old.byteAt(end - 1)) {
      end--;
    }
    entry.writeRange(first, view.wrap(start + first, end - first), Cause.PFADD);
  }

  /// Gives back the room that an overlong value took.
  void trim() {
    value.clear(KEPT_BYTES);
    spare.clear(KEPT_BYTES);
  }

  @Override
  public void close() {
    value.close();
    spare.close();
  }
}
