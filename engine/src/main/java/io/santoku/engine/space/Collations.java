package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// The collations that a store's indexes use. Thread-safe.
///
/// Indexes hold sort keys, which another version of ICU may make differently. So `_schema` says
/// which version made them, from the time that an index first uses ICU.
final class Collations {
  static final String VERSION_KEY = "collator_version";

  private static final int MAX_KEPT = 512;

  private final Map<Row, Collation> byRow = new ConcurrentHashMap<>();

  /// From a row of `_collation`.
  Collation of(Row row) {
    if (byRow.size() >= MAX_KEPT) {
      byRow.clear();
    }
    return byRow.computeIfAbsent(row, Collation::of);
  }

  /// For a space that has just been defined.
  static void recordVersion(Spaces spaces, Space space) {
    if (usesIcu(space) && !isVersionRecorded(spaces)) {
      spaces.writer.put(
          spaces.schema().space(SystemSpaces.SCHEMA),
          Messages.tuple(VERSION_KEY, IcuCollators.version()));
    }
  }

  /// Rebuilds the indexes that another version made, all or none, in a dynamic transaction.
  static void rebuildOutdated(Spaces spaces) {
    List<Space> concerned = spaces.schema().spaces().stream().filter(Collations::usesIcu).toList();
    if (concerned.isEmpty() || isVersionRecorded(spaces)) {
      return;
    }
    var before = spaces.transaction.makeUndoable();
    try {
      concerned.forEach(space -> rebuild(spaces, space));
      recordVersion(spaces, concerned.getFirst());
    } catch (RuntimeException failure) {
      spaces.transaction.rollBackTo(before);
      throw failure;
    }
  }

  private static void rebuild(Spaces spaces, Space space) {
    try {
      new Conversion(spaces, space, space).rebuild(Collations::usesIcu);
    } catch (BoxException misfit) {
      throw ErrorCode.ALTER_SPACE.with(
          space.name(),
          "its indexes cannot be rebuilt for this version of ICU (%s). Drop or alter the index with the previous version of Santoku"
              .formatted(misfit.text()));
    }
  }

  private static boolean isVersionRecorded(Spaces spaces) {
    Row row = spaces.row(SystemSpaces.SCHEMA, 0, VERSION_KEY);
    return row != null && row.text(1).equals(IcuCollators.version());
  }

  private static boolean usesIcu(Space space) {
    return space.indexes().stream().anyMatch(Collations::usesIcu);
  }

  private static boolean usesIcu(Index index) {
    return index.parts().stream().anyMatch(part -> part.collation().usesIcu());
  }
}
