package io.santoku.sql.run;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Program;

/// What a statement needs in order to run. Ask again under its locks.
public enum Need {
  /// The locks of the tables that it reads, which it may give up now and then.
  READ_LOCKS,
  /// The locks of its tables, to its end.
  WRITE_LOCKS,
  /// A dynamic transaction, as it finds its locks only while it runs.
  TURN,
  /// A dynamic transaction on the application's thread.
  LUA;

  public static Need of(Prepared statement, Catalog catalog) {
    Program program = statement.program();
    if (!writes(statement)) {
      return READ_LOCKS;
    }
    boolean changesSchema = program.kind() == Program.Kind.DEFINITION;
    // Even to read a table over keys is to wait for partitions, and this cannot let go meanwhile.
    Need need = program.reads().stream().anyMatch(Space::isOverKeys) ? TURN : WRITE_LOCKS;
    for (Space space : program.writes()) {
      if (catalog.runsLua(space)) {
        return LUA;
      }
      changesSchema |= space.isSystem();
      need = space.isOverKeys() ? TURN : need;
    }
    if (changesSchema) {
      // Which spaces it touches is not known, and Lua must hear at once of one that it has hooked.
      return statement.schema().spaces().stream().anyMatch(catalog::runsLua) ? LUA : TURN;
    }
    return need;
  }

  public static boolean writes(Prepared statement) {
    Program.Kind kind = statement.program().kind();
    return kind == Program.Kind.CHANGE || kind == Program.Kind.DEFINITION;
  }

  /// For a thread that is not the application's.
  public static BoxException noLuaHere() {
    return ErrorCode.SQL_EXECUTE.with(
        "it may run the application's triggers or index functions, which it cannot do from here");
  }
}
