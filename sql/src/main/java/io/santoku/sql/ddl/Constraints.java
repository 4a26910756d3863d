package io.santoku.sql.ddl;

import io.santoku.engine.space.ConstraintNames;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Constraint;
import io.santoku.sql.ast.Definition;
import java.util.List;
import java.util.Objects;

/// Adds, drops and switches the constraints of a table.
final class Constraints {
  private static final int IS_ENABLED = 5;

  private final SystemRows rows;

  Constraints(SystemRows rows) {
    this.rows = rows;
  }

  /// Returns whether it counts as a changed row.
  boolean add(Definition.AddConstraint add) {
    String name = Objects.requireNonNull(add.constraint().name());
    if (add.constraint() instanceof Constraint.Key key) {
      new Indexes(rows).add(add.table(), name, key.isPrimary(), true, key.parts());
      return false;
    }
    addRule(rows.table(add.table()), name, add.constraint(), false);
    return true;
  }

  /// A check or a foreign key.
  void addRule(Space table, String name, Constraint rule, boolean isTableNew) {
    ConstraintNames.requireFree(table, name);
    if (rule instanceof Constraint.Check check) {
      rows.insert(SystemSpaces.CK_CONSTRAINT, table.id(), name, false, "SQL", check.text(), true);
    } else {
      addForeignKey(table, name, (Constraint.Reference) rule, isTableNew);
    }
  }

  boolean drop(Definition.DropConstraint drop) {
    Space table = rows.table(drop.table());
    Index index = Indexes.find(table, drop.name());
    if (rows.delete(SystemSpaces.CK_CONSTRAINT, 0, table.id(), drop.name())
        || rows.delete(SystemSpaces.FK_CONSTRAINT, 0, drop.name(), table.id())
        || (index != null && index.isUnique() && new Indexes(rows).delete(table, drop.name()))) {
      return true;
    }
    throw ErrorCode.NO_SUCH_CONSTRAINT.with(drop.name(), drop.table());
  }

  void enable(Definition.SwitchCheck check) {
    int tableId = rows.table(check.table()).id();
    Row row = rows.spaces().row(SystemSpaces.CK_CONSTRAINT, 0, tableId, check.name());
    if (row == null) {
      throw ErrorCode.NO_SUCH_CONSTRAINT.with(check.name(), check.table());
    }
    rows.set(SystemSpaces.CK_CONSTRAINT, row, IS_ENABLED, check.isEnabled());
  }

  private void addForeignKey(
      Space child, String name, Constraint.Reference reference, boolean isTableNew) {
    Space parent = rows.table(reference.parent());
    if (parent.viewSql() != null) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(name, "referenced space can't be VIEW");
    }
    boolean namesColumns = !reference.parentColumns().isEmpty();
    if (!namesColumns && parent.indexes().isEmpty()) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(
          name, "referenced space doesn't feature PRIMARY KEY");
    }
    int width = namesColumns ? reference.parentColumns().size() : parent.index(0).parts().size();
    if (width != reference.columns().size()) {
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(
          name,
          "number of columns in foreign key does not match the number of columns in the primary index of referenced table");
    }
    List<Integer> parentFields =
        namesColumns
            ? fields(
                name, reference.parentColumns(), parent, isTableNew && parent.id() == child.id())
            : parent.index(0).parts().stream().map(KeyPart::field).toList();
    rows.insert(
        SystemSpaces.FK_CONSTRAINT,
        name,
        child.id(),
        parent.id(),
        reference.isDeferred(),
        reference.match(),
        reference.onDelete().label(),
        reference.onUpdate().label(),
        fields(name, reference.columns(), child, isTableNew),
        parentFields);
  }

  private static List<Integer> fields(
      String constraint, List<String> columns, Space table, boolean isTableNew) {
    List<Integer> fields = columns.stream().map(name -> Columns.numberOf(name, table)).toList();
    if (fields.contains(-1)) {
      String unknown = columns.get(fields.indexOf(-1));
      throw ErrorCode.CREATE_FK_CONSTRAINT.with(
          constraint,
          isTableNew
              ? "unknown column " + unknown + " in foreign key definition"
              : "foreign key refers to nonexistent field " + unknown);
    }
    return fields;
  }
}
