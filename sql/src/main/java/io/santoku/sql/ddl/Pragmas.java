package io.santoku.sql.ddl;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.KeyPart;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Position;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// `PRAGMA`: queries about the schema. One about a table that does not exist gives no rows.
final class Pragmas {
  /// @param columns each is a string, or after `#` an integer
  private record Report(String columns, Consumer<Pragmas> body) {}

  private static final Map<String, Report> REPORTS =
      Map.of(
          "COLLATION_LIST", new Report("#seq name", Pragmas::listCollations),
          "STATS", new Report("table index #width #height", Pragmas::listSizes),
          "TABLE_INFO", aboutTable("#cid name type #notnull dflt_value #pk", Pragmas::listColumns),
          "INDEX_LIST", aboutTable("#seq name #unique", Pragmas::listIndexes),
          "INDEX_INFO", aboutTable("#seqno #cid name #desc coll type", Pragmas::listParts),
          "FOREIGN_KEY_LIST",
              aboutTable("#id #seq table from to on_delete on_update match", Pragmas::listLinks));

  private final List<String> arguments;
  private final Schema schema;
  private final Execution execution;

  private Pragmas(List<String> arguments, Schema schema, Execution execution) {
    this.arguments = arguments;
    this.schema = schema;
    this.execution = execution;
  }

  static Program compile(Definition.Pragma pragma, Schema schema) {
    Report report = REPORTS.get(pragma.name());
    if (report == null) {
      throw ErrorCode.SQL_NO_SUCH_PRAGMA.with(pragma.name());
    }
    return new Program(
        // Sizes take the locks of whichever tables the user may read.
        pragma.name().equals("STATS") ? Program.Kind.DEFINITION : Program.Kind.QUERY,
        Arrays.stream(report.columns.split(" ", -1)).map(Pragmas::column).toList(),
        List.of(),
        List.of(),
        execution -> report.body.accept(new Pragmas(pragma.arguments(), schema, execution)));
  }

  private static ResultColumn column(String word) {
    return ResultColumn.of(
        word.replace("#", ""), word.startsWith("#") ? FieldType.INTEGER : FieldType.STRING);
  }

  private static Report aboutTable(String columns, BiConsumer<Pragmas, Space> body) {
    return new Report(
        columns,
        run -> {
          Space table = run.arguments.isEmpty() ? null : run.schema.find(run.arguments.getFirst());
          if (table != null) {
            run.execution.spaces().access().checkRead(table);
            body.accept(run, table);
          }
        });
  }

  private void listCollations() {
    int number = 0;
    for (String name : schema.collationNames()) {
      emit(number++, name);
    }
  }

  private void listColumns(Space table) {
    Index primary = table.findIndex(0);
    List<Integer> key =
        primary == null ? List.of() : primary.parts().stream().map(KeyPart::field).toList();
    for (int i = 0; i < table.fields().size(); i++) {
      FieldDefinition field = table.fields().get(i);
      String value = field.options().get("default") instanceof String text ? text : null;
      int placeInKey = primary == null ? 1 : key.indexOf(i) + 1;
      emit(i, field.name(), field.type().label(), !field.isNullable(), value, placeInKey);
    }
  }

  private void listIndexes(Space table) {
    int number = 0;
    for (Index index : table.indexes()) {
      emit(number++, index.name(), index.isUnique());
    }
  }

  private void listParts(Space table) {
    Index index = arguments.size() < 2 ? null : Indexes.find(table, arguments.get(1));
    int number = 0;
    for (KeyPart part : index == null ? List.<KeyPart>of() : index.parts()) {
      Collation collation = part.collation();
      emit(
          number++,
          part.field(),
          nameOf(table, part.field()),
          false,
          collation.id() == Collation.NONE.id() ? "BINARY" : collation.name(),
          part.type().label());
    }
  }

  /// The actions come in Tarantool's order, but it has the names of their columns swapped.
  private void listLinks(Space child) {
    int number = 0;
    for (ForeignKey key : child.foreignKeys()) {
      Space parent = schema.space(key.parentId());
      for (int link = 0; link < key.childFields().size(); link++) {
        emit(
            number,
            link,
            parent.name(),
            nameOf(child, key.childFields().get(link)),
            nameOf(parent, key.parentFields().get(link)),
            key.onDelete().label(),
            key.onUpdate().label(),
            "NONE");
      }
      number++;
    }
  }

  /// The width is in bytes for each row, and the height is ten times the binary logarithm of the
  /// number of rows.
  private void listSizes() {
    if (new SystemRows(execution).areElsewhere()) {
      throw ErrorCode.UNSUPPORTED.with("A cluster", "PRAGMA stats; use COUNT(*)");
    }
    Spaces spaces = execution.spaces();
    for (Row row : spaces.rows(SystemSpaces.SPACE, 0)) {
      Space table = spaces.schema().space(row.id(0));
      for (Index index : mayRead(table) ? table.indexes() : List.<Index>of()) {
        long count = Math.max(spaces.size(table, index), 1);
        long width = spaces.memoryBytes(table, index) / count;
        long height = Math.round(10 * Math.log((double) count) / Math.log(2));
        if (index.isPrimary()) {
          emit(table.name(), null, width, height);
        }
        emit(table.name(), index.name(), width, height);
      }
    }
  }

  private boolean mayRead(Space table) {
    try {
      execution.spaces().search(table, table.index(0), IteratorType.ALL, Messages.tuple());
      return !table.isView();
    } catch (BoxException refusal) {
      return false;
    }
  }

  private static @Nullable String nameOf(Space table, int field) {
    return field < table.fields().size() ? table.fields().get(field).name() : null;
  }

  private void emit(@Nullable Object... cells) {
    @Nullable Object[] row = new Object[cells.length];
    for (int i = 0; i < row.length; i++) {
      row[i] =
          switch (cells[i]) {
            case Boolean flag -> flag ? 1L : 0L;
            case Number number -> number.longValue();
            case String text -> Text.of(text);
            case null, default -> null;
          };
    }
    execution.emit(row, Position.START);
  }
}
