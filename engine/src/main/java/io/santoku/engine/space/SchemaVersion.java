package io.santoku.engine.space;

import io.santoku.engine.tuple.Messages;
import java.util.List;

/// What one transaction has done to a cluster's schema. Numbers start at 1, and have no gaps.
///
/// @param declaresKeyTable whether all of it is one [KeyTableBuild#declare]
record SchemaVersion(
    long number,
    Verdict verdict,
    Stakes stakes,
    boolean declaresKeyTable,
    List<RowChange> changes) {
  enum Verdict {
    /// A shard's data may yet refuse it.
    OPEN,
    STANDS,
    TAKEN_BACK
  }

  static SchemaVersion of(byte[] encoded) {
    Row row = Row.of(encoded);
    return new SchemaVersion(
        row.integer(0),
        Verdict.valueOf(row.text(1)),
        Stakes.of(row.list(2)),
        row.flag(3),
        row.list(4).stream().map(change -> RowChange.of((byte[]) change)).toList());
  }

  byte[] encode() {
    return Messages.tuple(
        number,
        verdict.name(),
        stakes.fields(),
        declaresKeyTable,
        changes.stream().map(RowChange::encode).toList());
  }

  SchemaVersion with(Verdict next, List<RowChange> otherChanges) {
    return new SchemaVersion(number, next, stakes, declaresKeyTable, otherChanges);
  }

  /// What takes it back. `_schema` is left alone, since later versions may have written to it.
  List<RowChange> inverse() {
    return changes.reversed().stream()
        .filter(change -> change.spaceId() != SystemSpaces.SCHEMA)
        .map(RowChange::inverse)
        .toList();
  }
}
