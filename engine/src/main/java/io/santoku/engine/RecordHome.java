package io.santoku.engine;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.table.Records;

/// A packed collection's bytes, as the value of a key.
final class RecordHome implements PackedItems.Home {
  private final ValueType type;
  private Entry entry;

  RecordHome(ValueType type, Entry entry) {
    this.type = type;
    this.entry = entry;
  }

  void wrap(Entry entry) {
    this.entry = entry;
  }

  @Override
  public long address() {
    return entry.exists() ? Records.value(entry.record()) : 0;
  }

  @Override
  public int length() {
    return entry.exists() ? Records.valueLength(entry.record()) : 0;
  }

  @Override
  public void splice(int offset, int removedBytes, int addedBytes, int header) {
    long old = address();
    int after = Math.max(length() - offset - removedBytes, 0);
    int length = offset + addedBytes + after;
    if (entry.mayChangeInPlace() && Records.tryResizeValue(entry.record(), length)) {
      Memory.move(old + offset + removedBytes, old + offset + addedBytes, after);
    } else {
      long created = entry.create(type, 0, length, entry.deadline());
      long value = Records.value(created);
      if (entry.exists()) {
        Memory.copy(old, value, offset);
        Memory.copy(old + offset + removedBytes, value + offset + addedBytes, after);
      }
      // The table may look for deadlines in it, and the new bytes are not there yet.
      Memory.putShort(value, 0);
      entry.install(created, false, false);
    }
    Memory.putShort(address(), header);
  }
}
