package io.santoku.engine;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import java.util.Objects;

/// A collection whose items have ranks, from zero. Going to a rank takes logarithmic time, and a
/// step from there constant time.
public abstract sealed class OrderedValue extends CollectionValue
    permits ListValue, SortedSetValue, StreamItems {
  OrderedValue(Transaction transaction, ValueType type) {
    super(transaction, type);
  }

  /// The rank may be the size, from where [#previous] leads to the last item.
  public final boolean seek(long rank) {
    Objects.checkIndex(rank, size() + 1);
    return moveTo(editor.form().seek(rank));
  }

  public final boolean previous() {
    return moveTo(editor.form().previous());
  }

  /// How many items lie before the position, after a seek or a step.
  public final long rank() {
    return editor.form().rank();
  }

  final boolean seekKey(long number, Slice name) {
    return moveTo(editor.form().seek(number, name.address(), name.length()));
  }
}
