package io.santoku.sql.plan;

import static java.util.stream.Collectors.joining;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Space;
import io.santoku.sql.value.Tuples;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The order in which one server would read a table's rows. A shard sends a *rank* with each row,
/// by which its rows and the other shards' are put back in that order.
final class ScanOrder {
  private final List<Index> indexes;
  private final List<KeyPart> parts;
  private final boolean isDescending;

  ScanOrder(Space space, IndexChoice choice) {
    Index index = choice.index();
    this.indexes = index.isPrimary() ? List.of(index) : List.of(index, space.index(0));
    this.parts = indexes.stream().flatMap(each -> each.parts().stream()).toList();
    this.isDescending = choice.isDescending();
  }

  /// The same on two stores just when their ranks can be compared.
  String name() {
    return parts.stream()
        .map(part -> part.field() + part.pathText() + ":" + part.collation().id())
        .collect(joining(",", isDescending ? "-" : "+", ""));
  }

  int width() {
    return parts.size();
  }

  /// Puts a tuple's rank in a row, from a column on.
  void rank(byte[] tuple, @Nullable Object[] row, int column) {
    int next = column;
    for (Index index : indexes) {
      int count = index.parts().size();
      System.arraycopy(Tuples.read(index.keyOf(tuple), count), 0, row, next, count);
      next += count;
    }
  }

  /// Some keys, and then those of a rank that begins at a column.
  List<SortKey> after(List<SortKey> first, int column) {
    var keys = new ArrayList<>(first);
    for (int i = 0; i < parts.size(); i++) {
      keys.add(new SortKey(column + i, parts.get(i).collation(), isDescending));
    }
    return keys;
  }
}
