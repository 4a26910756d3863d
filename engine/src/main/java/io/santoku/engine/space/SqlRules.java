package io.santoku.engine.space;

import java.util.List;

/// What SQL has attached to a space.
record SqlRules(
    List<SqlTrigger> triggers, List<ForeignKey> foreignKeys, List<CheckConstraint> checks) {
  static final SqlRules NONE = new SqlRules(List.of(), List.of(), List.of());

  static SqlRules read(Spaces spaces, int spaceId) {
    return new SqlRules(
        spaces.rows(SystemSpaces.TRIGGER, 1, spaceId).stream().map(SqlTrigger::of).toList(),
        spaces.rows(SystemSpaces.FK_CONSTRAINT, 1, spaceId).stream().map(ForeignKey::of).toList(),
        spaces.rows(SystemSpaces.CK_CONSTRAINT, 0, spaceId).stream()
            .map(CheckConstraint::of)
            .toList());
  }
}
