package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IndexType;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How far one index serves the constraints on a table, and the order that is wanted.
///
/// @param equalities on its first parts
/// @param low on the part after those, like `high`
public record IndexChoice(
    Index index,
    List<Constraint> equalities,
    @Nullable Constraint low,
    @Nullable Constraint high,
    boolean isOrdered,
    boolean isDescending) {
  // There are no statistics, so these are guesses.
  private static final double ROWS_PER_KEY = 10;
  private static final double VALUES_PER_LIST = 4;
  private static final double SHARE_PER_BOUND = 0.2;

  /// A secondary index leads to each tuple by a search of the primary one.
  private static final double COST_PER_INDIRECT_ROW = 3;

  static IndexChoice of(
      Input input, Space space, Index index, List<Constraint> constraints, List<SortKey> order) {
    List<KeyPart> parts = columnParts(index, input);
    var equalities = new ArrayList<Constraint>();
    Constraint low = null;
    Constraint high = null;
    for (KeyPart part : parts) {
      List<Constraint> suited =
          constraints.stream().filter(each -> suits(each, part, input)).toList();
      Constraint equality =
          first(suited, Constraint.Kind.EQUAL, Constraint.Kind.IS_NULL, Constraint.Kind.IN);
      if (equality == null) {
        low = first(suited, Constraint.Kind.ABOVE, Constraint.Kind.AT_LEAST);
        high = first(suited, Constraint.Kind.BELOW, Constraint.Kind.AT_MOST);
        break;
      }
      equalities.add(equality);
    }
    var unordered = new IndexChoice(index, equalities, low, high, false, false);
    return order.isEmpty() ? unordered : unordered.inOrder(input, space, order);
  }

  /// Whether it has one entry for each tuple, in the order of its keys.
  public static boolean isUsable(Index index) {
    return (index.type() == IndexType.TREE || index.type() == IndexType.HASH)
        && index.functionId() == 0
        && !index.isMultikey();
  }

  List<Constraint> constraints() {
    return Stream.concat(equalities.stream(), Stream.of(low, high).filter(Objects::nonNull))
        .toList();
  }

  double rows(double size) {
    if (isWholeKey()) {
      return searches();
    }
    double perSearch =
        equalities.isEmpty() ? size : Math.max(2, ROWS_PER_KEY + 1 - equalities.size());
    return searches()
        * perSearch
        * (low == null ? 1 : SHARE_PER_BOUND)
        * (high == null ? 1 : SHARE_PER_BOUND);
  }

  double cost(double size) {
    return searches() * Math.log(size) / 2
        + rows(size) * (index.isPrimary() ? 1 : COST_PER_INDIRECT_ROW);
  }

  private double searches() {
    return Math.pow(
        VALUES_PER_LIST,
        (double) equalities.stream().filter(each -> each.kind() == Constraint.Kind.IN).count());
  }

  private boolean isWholeKey() {
    return index.isUnique()
        && equalities.size() == index.parts().size()
        && equalities.stream().noneMatch(each -> each.kind() == Constraint.Kind.IS_NULL);
  }

  private IndexChoice inOrder(Input input, Space space, List<SortKey> order) {
    // Entries with equal keys are in the order of the primary index.
    var parts = new ArrayList<>(columnParts(index, input));
    if (!index.isPrimary() && parts.size() == index.parts().size()) {
      parts.addAll(columnParts(space.index(0), input));
    }
    var settled = new HashSet<List<Integer>>();
    for (int i = 0; i < equalities.size(); i++) {
      if (equalities.get(i).kind() != Constraint.Kind.IN) {
        settled.add(identity(parts.get(i).field(), parts.get(i).collation()));
      }
    }
    Iterator<List<Integer>> offered =
        parts.stream()
            .map(part -> identity(part.field(), part.collation()))
            .distinct()
            .filter(Predicate.not(Set.copyOf(settled)::contains))
            .iterator();
    Boolean descends = null;
    for (SortKey key : order) {
      List<Integer> wanted = identity(key.position() - input.firstRegister(), key.collation());
      if (settled.add(wanted)) {
        if (!offered.hasNext()
            || !offered.next().equals(wanted)
            || Objects.equals(descends, !key.isDescending())) {
          return this;
        }
        descends = key.isDescending();
      }
    }
    return new IndexChoice(index, equalities, low, high, true, Boolean.TRUE.equals(descends));
  }

  /// The same for two orders of a column that are sure to agree.
  private static List<Integer> identity(int field, Collation collation) {
    return List.of(field, collation.usesIcu() ? collation.id() : Collation.NONE.id());
  }

  /// Its first parts, as far as each is a whole column.
  private static List<KeyPart> columnParts(Index index, Input input) {
    return index.parts().stream()
        .takeWhile(part -> part.field() < input.width() && part.pathText().isEmpty())
        .toList();
  }

  private static boolean suits(Constraint constraint, KeyPart part, Input input) {
    return constraint.register() == input.firstRegister() + part.field()
        && !constraint.convertsColumn()
        && (constraint.kind() == Constraint.Kind.IS_NULL
            ? part.isNullable()
            : Collated.agree(constraint.collation(), part.collation()));
  }

  private static @Nullable Constraint first(
      List<Constraint> constraints, Constraint.Kind... preferred) {
    return Arrays.stream(preferred)
        .flatMap(kind -> constraints.stream().filter(each -> each.kind() == kind))
        .findFirst()
        .orElse(null);
  }
}
