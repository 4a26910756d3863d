package io.santoku.wire.randomsql;

import static io.santoku.wire.randomsql.Choices.list;
import static io.santoku.wire.randomsql.Choices.literal;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Makes expressions of a given kind.
final class Terms {
  private final Choices choices;
  private final Queries queries;

  Terms(Choices choices, Queries queries) {
    this.choices = choices;
    this.queries = queries;
  }

  /// Mostly a column.
  Expression any(Scope scope) {
    if (!scope.columns().isEmpty() && !choices.oneIn(3)) {
      return choices.from(scope.columns());
    }
    Kind kind = choices.kind();
    // A caseless constant would have no collation.
    Kind computed = kind == Kind.CASELESS ? Kind.STRING : kind;
    return new Expression(of(computed, scope, 2), computed);
  }

  String of(Kind kind, Scope scope, int depth) {
    if (depth == 0 || kind == Kind.CASELESS || choices.oneIn(4)) {
      return simple(kind, scope);
    } else if (choices.oneIn(4)) {
      return chosen(kind, scope, depth - 1);
    }
    return switch (kind) {
      case INTEGER -> integer(scope, depth - 1);
      case DOUBLE -> floating(scope, depth - 1);
      case STRING -> string(scope, depth - 1);
      case BOOLEAN -> condition(scope, depth - 1);
      // Tarantool shows stray bytes for blobs that it has joined and then sorted.
      case BINARY -> fill(choices.sparesTarantool() ? "@v" : "(@v || @v)", scope, depth - 1);
      default -> simple(kind, scope);
    };
  }

  /// Leans towards what an index can answer.
  String condition(Scope scope, int depth) {
    if (depth > 0 && choices.oneIn(2)) {
      return fill(
          choices.oneOf("(@? AND @?)", "(@? AND @?)", "(@? OR @?)", "(NOT @?)"), scope, depth - 1);
    }
    Expression left = any(scope, depth);
    String not = choices.sometimes(4, "NOT ");
    if (left.kind() == Kind.SCALAR || choices.oneIn(12)) {
      return not.isEmpty() ? "(%s IS NULL)".formatted(left) : isPresent(left);
    }
    Supplier<String> operand = () -> comparedWith(left.kind(), scope, depth);
    boolean isText = left.kind().isComparableTo(Kind.STRING);
    boolean mayQuery = scope.budget() > 0;
    int shape = choices.between(0, 11);
    if (shape == 0) {
      return "(%s %sBETWEEN %s AND %s)".formatted(left, not, operand.get(), operand.get());
    } else if (shape == 1) {
      Supplier<String> candidate =
          () -> choices.oneIn(6) ? simple(left.kind(), scope) : choices.constantOf(left.kind());
      return "(%s %sIN (%s))".formatted(left, not, list(choices.several(1, 4, candidate)));
    } else if (shape == 2 && isText) {
      // Tarantool finds nothing for a caseless prefix that is not ASCII.
      String prefix = choices.sparesTarantool() ? "'a%'" : choices.oneOf("'a%'", "'я%'");
      String pattern =
          choices.oneOf(prefix, "'%b'", "'_'", "'A_%'", "'%a%'", "'%я'", "'a!%' ESCAPE '!'");
      return "(%s %sLIKE %s)".formatted(left, not, pattern);
    } else if (shape == 3 && mayQuery) {
      return "(%s %sIN (%s))".formatted(left, not, queries.column(left.kind(), scope));
    } else if (shape == 4 && mayQuery) {
      return "(%sEXISTS (%s))".formatted(not, queries.column(Kind.INTEGER, scope));
    } else if (shape == 5 && left.kind() == Kind.STRING) {
      String collation = choices.oneOf("unicode", "unicode_ci", "binary");
      return "(%s %s %s COLLATE \"%s\")"
          .formatted(left, comparator(), literal(choices.from(Kind.STRING.values)), collation);
    }
    return choices.oneIn(5)
        ? "(%s %s %s)".formatted(operand.get(), comparator(), left)
        : "(%s %s %s)".formatted(left, comparator(), operand.get());
  }

  /// Mostly that one of some columns equals one of the others.
  String link(List<Expression> some, List<Expression> others) {
    Expression left = choices.from(some);
    List<Expression> matches =
        others.stream().filter(other -> left.kind().isComparableTo(other.kind())).toList();
    return matches.isEmpty()
        ? isPresent(left)
        : "(%s %s %s)"
            .formatted(left, choices.oneIn(5) ? comparator() : "=", choices.from(matches));
  }

  /// Over the rows of a group, of which it uses at least one column.
  Expression aggregate(List<Expression> columns) {
    Expression column = choices.from(columns);
    String argument = choices.sometimes(5, "DISTINCT ") + column;
    if (choices.oneIn(3) || column.kind() == Kind.CASELESS) {
      return new Expression("COUNT(%s)".formatted(choices.oneIn(2) ? "*" : argument), Kind.INTEGER);
    } else if (column.kind() == Kind.STRING && choices.oneIn(3)) {
      return new Expression("LENGTH(GROUP_CONCAT(%s))".formatted(argument), Kind.INTEGER);
    } else if ((column.kind() == Kind.INTEGER || column.kind() == Kind.DOUBLE)
        && choices.oneIn(2)) {
      String function = choices.oneOf("SUM", "SUM", "TOTAL", "AVG");
      return new Expression(
          function + "(" + argument + ")", function.equals("SUM") ? column.kind() : Kind.DOUBLE);
    }
    return new Expression(choices.oneOf("MIN", "MAX") + "(" + column + ")", column.kind());
  }

  /// A column or a literal.
  String simple(Kind kind, Scope scope) {
    List<Expression> columns =
        scope.columns().stream().filter(column -> column.kind() == kind).toList();
    return columns.isEmpty() || choices.oneIn(4)
        ? literal(choices.valueOf(kind))
        : choices.from(columns).text();
  }

  private Expression any(Scope scope, int depth) {
    if (!scope.columns().isEmpty() && (depth == 0 || !choices.oneIn(4))) {
      return choices.from(scope.columns());
    }
    Kind kind = choices.from(List.of(Kind.INTEGER, Kind.DOUBLE, Kind.STRING));
    return new Expression(of(kind, scope, depth), kind);
  }

  private String comparedWith(Kind kind, Scope scope, int depth) {
    Kind other =
        choices.oneIn(4)
            ? choices.from(Stream.of(Kind.values()).filter(kind::isComparableTo).toList())
            : kind;
    return choices.oneIn(3) ? of(other, scope, depth) : choices.constantOf(other);
  }

  /// In an index of integers, Tarantool's `IS NOT NULL` finds only those above zero.
  private String isPresent(Expression value) {
    boolean isSpared = choices.sparesTarantool() && value.kind() == Kind.INTEGER;
    return "(%s%s IS NOT NULL)".formatted(value, isSpared ? " + 0" : "");
  }

  private String comparator() {
    return choices.oneOf("=", "=", "=", "<>", "<", "<=", ">", ">=");
  }

  private String chosen(Kind kind, Scope scope, int depth) {
    if (scope.budget() > 0 && choices.oneIn(2)) {
      return "(" + queries.value(kind, scope) + ")";
    }
    String pattern =
        choices.oneOf(
            "COALESCE(@, @)",
            "NULLIF(@, @)",
            "GREATEST(@, @)",
            "LEAST(@, @, @)",
            "CASE WHEN #? THEN @ ELSE @ END",
            "CASE #i WHEN 1 THEN @ WHEN #i THEN @ END");
    return fill(pattern.replace("@", "@" + kind.prefix).replace('#', '@'), scope, depth);
  }

  private String integer(Scope scope, int depth) {
    String pattern =
        choices.oneOf(
            "(@i + @i)",
            "(@i - @i)",
            "(" + choices.remainder("@i", 7) + " * @i)",
            "(@i / 2)",
            "(" + choices.remainder("@i", -3) + ")",
            "(- @i)",
            "(@i & @i)",
            "(@i | @i)",
            "(@i << 1)",
            "(@i >> 1)",
            "(~ @i)",
            "ABS(@i)",
            "IFNULL(@i, @i)",
            "LENGTH(@s)",
            "LENGTH(@c)",
            "LENGTH(@v)",
            "POSITION(@s, @s)",
            "CAST(@d AS INTEGER)",
            "CAST(@b AS INTEGER)");
    return fill(pattern, scope, depth);
  }

  private String floating(Scope scope, int depth) {
    String pattern =
        choices.oneOf(
            "(@d + @d)",
            "(@d - @i)",
            "(@d * 2)",
            "(@i / 4.0)",
            "(- @d)",
            "ABS(@d)",
            "ROUND(@d)",
            "CAST(@i AS DOUBLE)");
    return fill(pattern, scope, depth);
  }

  private String string(Scope scope, int depth) {
    String pattern =
        choices.oneOf(
            "(@s || @s)",
            "UPPER(@s)",
            "LOWER(@s)",
            "SUBSTR(@s, @i)",
            "SUBSTR(@s, @i, @i)",
            "TRIM(@s)",
            "TRIM(LEADING 'a' FROM @s)",
            "REPLACE(@s, @s, @s)",
            "HEX(@v)",
            "QUOTE(@s)",
            "SOUNDEX(@s)",
            "PRINTF('%3d %s %.1f', @i, @s, @d)",
            "CAST(@i AS STRING)",
            "CAST(@d AS STRING)",
            "CAST(@b AS STRING)");
    return fill(pattern, scope, depth);
  }

  /// Puts an expression for each `@` and the prefix of a kind, and a condition for each `@?`.
  private String fill(String pattern, Scope scope, int depth) {
    String[] pieces = pattern.split("@", -1);
    var text = new StringBuilder(pieces[0]);
    for (String piece : List.of(pieces).subList(1, pieces.length)) {
      text.append(
          Stream.of(Kind.values())
              .filter(kind -> piece.startsWith(kind.prefix))
              .findAny()
              .map(kind -> of(kind, scope, depth))
              .orElseGet(() -> condition(scope, depth)));
      text.append(piece.substring(1));
    }
    return text.toString();
  }
}
