package io.santoku.sql.function;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;

/// What a function knows of the place where it is called.
public interface CallSite {
  /// That of its arguments, if it [asks for that][BuiltIn#usesCollation].
  Collation collation();

  /// The type that an argument has by the statement's text, whatever its value.
  FieldType typeOf(int argument);

  /// Where the query starts, for [Execution#work] and [Execution#hold].
  Position position();
}
