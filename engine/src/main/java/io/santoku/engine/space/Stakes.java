package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a [SchemaVersion] may come to on the shards, judged without their data.
///
/// A version that a shard may refuse must be sure to go back on the others. So it cannot also
/// destroy anything, and some spaces are [fenced][#fenced] until all shards have answered.
///
/// @param begun the spaces to which it gives a primary index, and so have had no tuples
/// @param loosened those that come to take tuples which their former definition might not
record Stakes(
    boolean isRefusable, boolean isDestructive, Set<Integer> begun, Set<Integer> loosened) {
  static final Stakes NONE = new Stakes(false, false, Set.of(), Set.of());

  static Stakes of(List<?> fields) {
    var row = new Row(fields);
    return new Stakes(row.flag(0), row.flag(1), idsIn(row.list(2)), idsIn(row.list(3)));
  }

  static Set<Integer> idsIn(List<?> numbers) {
    return numbers.stream().map(id -> ((Long) id).intValue()).collect(Collectors.toSet());
  }

  List<?> fields() {
    return List.of(isRefusable, isDestructive, List.copyOf(begun), List.copyOf(loosened));
  }

  /// The spaces in which a write could be lost by going back, or stand in its way.
  Set<Integer> fenced() {
    var both = new HashSet<>(begun);
    both.addAll(loosened);
    return both;
  }

  /// With one more change of a space. Throws if the version could then be left half done.
  Stakes with(@Nullable Space before, Space after) {
    if (before == null || after.indexes().isEmpty()) {
      return before == null || before.indexes().isEmpty() ? this : destroying();
    } else if (before.indexes().isEmpty()) {
      return new Stakes(
              isRefusable || after.isOverKeys(), isDestructive, plus(begun, after), loosened)
          .checked();
    } else if (begun.contains(after.id()) && !after.isOverKeys()) {
      return this;
    }
    boolean refusable = isRefusable || mayNotFit(before, after) || addsRules(before, after);
    boolean loosens = mayNotFit(after, before);
    if (refusable && loosens && after.isOverKeys() && !begun.contains(after.id())) {
      // No fence would stop the commands that write its keys.
      throw ErrorCode.ALTER_SPACE.with(
          after.name(),
          "in a cluster, one change cannot both tighten and loosen a table over keys");
    }
    // A rule comes back only to a space that is empty.
    return new Stakes(
            refusable,
            isDestructive || addsRules(after, before),
            begun,
            loosens ? plus(loosened, after) : loosened)
        .checked();
  }

  /// With something that cannot be taken back.
  Stakes destroying() {
    return new Stakes(isRefusable, true, begun, loosened).checked();
  }

  private Stakes checked() {
    if (isRefusable && isDestructive) {
      throw ErrorCode.UNSUPPORTED.with(
          "A cluster",
          "dropping or truncating in one transaction with a change that a shard's data may refuse");
    }
    return this;
  }

  private static boolean mayNotFit(Space from, Space to) {
    return to.indexes().stream().anyMatch(index -> index.isNewTo(from))
        || !to.format().acceptsAllOf(from.format())
        || from.isOverKeys() != to.isOverKeys()
        || (to.isOverKeys() && !to.hashLayout().isSameAs(from.hashLayout()))
        || (from.hasFunctionalIndex()
            && !from.format().numbersByName().equals(to.format().numbersByName()));
  }

  private static boolean addsRules(Space from, Space to) {
    return !from.foreignKeys().containsAll(to.foreignKeys())
        || !codesOf(from).containsAll(codesOf(to));
  }

  private static List<List<String>> codesOf(Space space) {
    return space.checks().stream().map(check -> List.of(check.name(), check.code())).toList();
  }

  private static Set<Integer> plus(Set<Integer> ids, Space space) {
    var more = new HashSet<>(ids);
    more.add(space.id());
    return more;
  }
}
