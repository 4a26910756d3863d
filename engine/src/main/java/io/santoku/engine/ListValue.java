package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import java.util.Objects;

/// A list of elements.
public final class ListValue extends OrderedValue {
  public ListValue(Transaction transaction) {
    super(transaction, ValueType.LIST);
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public ListValue open(Entry entry) {
    editor.open(entry);
    return this;
  }

  public ListValue draft() {
    close();
    return this;
  }

  /// Inserts an element so that it has this rank, which may be the size.
  public void insert(long rank, Slice element, Cause cause) {
    editor.insert(rank, element, cause);
  }

  public void set(long rank, Slice element, Cause cause) {
    Objects.checkIndex(rank, size());
    editor.insert(rank, element, cause);
    editor.removeRange(rank + 1, 1, cause);
  }

  public void remove(long rank, long count, Cause cause) {
    editor.removeRange(rank, count, cause);
  }
}
