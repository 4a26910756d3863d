package io.santoku.sql.ddl;

import io.santoku.engine.space.KeyTableBuild;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Constraint;
import io.santoku.sql.ast.Definition.CreateTable;
import io.santoku.sql.ast.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// `CREATE TABLE`.
final class TableCreation {
  private record Key(String name, boolean isNamed, List<?> parts) {}

  private final SystemRows rows;
  private final CreateTable table;

  TableCreation(SystemRows rows, CreateTable table) {
    this.rows = rows;
    this.table = table;
  }

  /// Returns whether it has made the table.
  boolean run() {
    Steps steps = rows.steps();
    boolean takesSteps = table.overKeys() != null && steps.tryStart();
    if (!rows.isNew(table.name(), table.ifNotExists())) {
      return false;
    }
    Spaces spaces = rows.spaces();
    if (table.overKeys() == null) {
      write();
    } else if (takesSteps) {
      steps.complete(
          KeyTableBuild.begin(spaces, this::write),
          () -> KeyTableBuild.declare(spaces, this::write));
    } else {
      KeyTableBuild.declare(spaces, this::write);
    }
    return true;
  }

  private void write() {
    rows.isNew(table.name(), false);
    String engine = Objects.requireNonNullElse(table.engine(), "memtx");
    int id =
        rows.createSpace(table.name(), engine, options(), TableFormat.of(table, rows.schema()));
    Space space = rows.schema().space(id);
    int indexId = 0;
    for (Key key : keys(space)) {
      rows.insert(SystemSpaces.INDEX, Indexes.row(space, indexId++, key.name, true, key.parts));
    }
    Term autoIncrement = table.autoIncrement();
    if (autoIncrement != null) {
      addSequence(id, Columns.resolve(KeyColumn.of(autoIncrement).name(), space));
    }
    addRules(Constraint.Reference.class, "fk");
    addRules(Constraint.Check.class, "ck");
  }

  private Map<String, ?> options() {
    var options = new LinkedHashMap<String, Object>();
    if (table.overKeys() != null) {
      options.put("keys", optionOf(table.overKeys()));
    }
    if (!table.shardKey().isEmpty()) {
      options.put("shard_key", table.shardKey());
    }
    return options;
  }

  private Map<String, ?> optionOf(CreateTable.OverKeys keys) {
    String prefix = keys.pattern().substring(0, Math.max(keys.pattern().length() - 1, 0));
    if (!keys.pattern().endsWith("*") || prefix.chars().anyMatch(c -> "*?[\\".indexOf(c) >= 0)) {
      throw ErrorCode.CREATE_SPACE.with(
          table.name(),
          "the pattern of its keys must be a prefix without *, ?, [ or \\, and one final *");
    }
    return Map.of("prefix", prefix, "database", keys.database());
  }

  /// The primary key first. A key without a name shares the index of another with the same parts.
  private List<Key> keys(Space space) {
    var keys = new ArrayList<Key>();
    for (Constraint constraint : table.constraints()) {
      if (constraint instanceof Constraint.Key given) {
        List<?> parts = KeyColumn.parts(given.parts(), space, rows.schema());
        List<Key> same = keys.stream().filter(key -> key.parts.equals(parts)).toList();
        boolean isNamed = given.name() != null;
        String name = nameOf(given, given.isPrimary() ? "pk" : "unique", keys.size() + 1);
        if (given.isPrimary()) {
          Key twin = same.stream().filter(key -> !key.isNamed).findFirst().orElse(null);
          keys.remove(twin);
          keys.addFirst(new Key(twin == null ? name : twin.name, isNamed, parts));
        } else if (isNamed || same.isEmpty()) {
          keys.add(new Key(name, isNamed, parts));
        }
      }
    }
    return keys;
  }

  private void addSequence(int spaceId, int field) {
    List<Row> sequences = rows.spaces().rows(SystemSpaces.SEQUENCE, 0);
    int id = sequences.isEmpty() ? 1 : sequences.getLast().id(0) + 1;
    String name = table.name();
    // A table that was renamed has kept the name for its own sequence.
    while (rows.spaces().row(SystemSpaces.SEQUENCE, SystemSpaces.BY_NAME, name) != null) {
      name += "_seq";
    }
    rows.insert(SystemSpaces.SEQUENCE, id, rows.owner(), name, 1, 0, Long.MAX_VALUE, 1, 0, false);
    rows.insert(SystemSpaces.SPACE_SEQUENCE, spaceId, id, true, field, "");
  }

  private void addRules(Class<? extends Constraint> kind, String namePrefix) {
    int unnamed = 0;
    for (Constraint rule : table.constraints()) {
      if (kind.isInstance(rule)) {
        unnamed += rule.name() == null ? 1 : 0;
        new Constraints(rows)
            .addRule(rows.table(table.name()), nameOf(rule, namePrefix, unnamed), rule, true);
      }
    }
  }

  private String nameOf(Constraint constraint, String prefix, int number) {
    return Objects.requireNonNullElse(
        constraint.name(), prefix + "_unnamed_" + table.name() + "_" + number);
  }
}
