package io.santoku.sql.query;

import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ast.Term;
import io.santoku.sql.plan.Bound;

/// A term of `ORDER BY` or `GROUP BY`, which may stand for a column of the result.
///
/// @param clause `ORDER` or `GROUP`
/// @param place in that clause, from zero
record ResultReference(String clause, int place, Term term) {
  /// Without `COLLATE`.
  Term bare() {
    Term inner = term;
    while (inner instanceof Term.Collate collate) {
      inner = collate.operand();
    }
    return inner;
  }

  /// The column, from zero, if the term is its number, or else -1.
  int number(int columnCount) {
    Term unsigned =
        bare() instanceof Term.Unary sign && sign.operator() == Term.Prefix.PLUS
            ? sign.operand()
            : bare();
    if (!(unsigned instanceof Term.Literal(Long number)) || number != number.intValue()) {
      return -1;
    } else if (number < 1 || number > columnCount) {
      throw refuse("term out of range - should be between 1 and " + columnCount);
    }
    return number.intValue() - 1;
  }

  /// The column, with the term's collation if it has one.
  Bound collated(Bound column, Context context) {
    return term instanceof Term.Collate collate
        ? column.with(TermBinder.explicit(collate, context.compilation()))
        : column;
  }

  BoxException refuse(String reason) {
    return Compilation.refusal(
        "Error at %s BY in place %d: %s".formatted(clause, place + 1, reason));
  }
}
