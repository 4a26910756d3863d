package io.santoku.sql.ddl;

import io.santoku.engine.space.Schema;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.runtime.Program;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/// Makes programs of the statements that change or describe the schema.
public final class Definitions {
  private Definitions() {}

  /// A program that changes the schema looks at it only when it runs, and sets the count of changed
  /// rows to what Tarantool reports: one or none.
  public static Program compile(Definition definition, Schema schema, Parser parser) {
    return switch (definition) {
      case Definition.Pragma pragma -> Pragmas.compile(pragma, schema);
      case Definition.CreateTable table -> counted(rows -> new TableCreation(rows, table).run());
      case Definition.CreateIndex index -> counted(rows -> new Indexes(rows).create(index));
      case Definition.CreateView view -> counted(rows -> Views.create(rows, view, parser));
      case Definition.CreateTrigger trigger -> counted(rows -> Triggers.create(rows, trigger));
      case Definition.DropTable drop -> counted(rows -> new Tables(rows).drop(drop));
      case Definition.DropIndex drop -> counted(rows -> new Indexes(rows).drop(drop));
      case Definition.DropTrigger drop -> counted(rows -> Triggers.drop(rows, drop));
      case Definition.AddColumn add -> counted(rows -> new ColumnAddition(rows, add, parser).run());
      case Definition.AddConstraint add -> counted(rows -> new Constraints(rows).add(add));
      case Definition.DropConstraint drop -> counted(rows -> new Constraints(rows).drop(drop));
      case Definition.SwitchCheck check -> uncounted(rows -> new Constraints(rows).enable(check));
      case Definition.Truncate truncate -> uncounted(rows -> new Tables(rows).truncate(truncate));
      case Definition.Rename rename -> uncounted(rows -> new Tables(rows).rename(rename, parser));
    };
  }

  private static Program counted(Predicate<SystemRows> change) {
    return new Program(
        Program.Kind.DEFINITION,
        List.of(),
        List.of(),
        List.of(),
        execution -> execution.countChanges(change.test(new SystemRows(execution)) ? 1 : 0));
  }

  private static Program uncounted(Consumer<SystemRows> change) {
    return counted(rows -> {
      change.accept(rows);
      return false;
    });
  }
}
