package io.santoku.sql.function;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;

/// What a function knows of the place where it is called.
public interface CallSite {
  /// That of its arguments, if it [asks for that][BuiltIn#usesCollation].
  Collation collation();

  /// That of an argument that is a column or a `CAST`, and `SCALAR` for any other.
  FieldType declaredTypeOf(int argument);

  /// Where the query starts, for [Execution#work] and [Execution#hold].
  Position position();
}
