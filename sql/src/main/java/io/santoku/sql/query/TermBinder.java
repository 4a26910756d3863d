package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Concatenation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.expression.Logic;
import io.santoku.sql.expression.ParameterValue;
import io.santoku.sql.expression.SingleRow;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.RegisterSet;
import io.santoku.sql.plan.Selection;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.value.Arithmetic;
import io.santoku.sql.value.Casts;
import io.santoku.sql.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds expressions. Comparisons are left to [Predicates], and functions to [Calls].
final class TermBinder {
  private final Scope scope;
  private final Context context;
  private final Compilation compilation;

  TermBinder(Scope scope) {
    this.scope = scope;
    this.context = scope.context;
    this.compilation = context.compilation();
  }

  static Bound constant(@Nullable Object value) {
    return new Bound(_ -> value, Values.typeOf(value), Collated.NONE, Usage.CONSTANT);
  }

  static Bound not(Bound operand) {
    return Bound.of(Logic.not(operand.expression()), FieldType.BOOLEAN, List.of(operand));
  }

  /// The type that they all have, if they do.
  static FieldType commonType(List<Bound> values) {
    return values.stream()
        .map(Bound::type)
        .reduce((a, b) -> a == b ? a : FieldType.SCALAR)
        .orElse(FieldType.SCALAR);
  }

  Bound bind(Term term) {
    compilation.descend(1, context.position());
    Bound bound =
        switch (term) {
          case Term.Literal literal -> constant(literal.value());
          case Term.Parameter(int number) ->
              new Bound(
                  new ParameterValue(number, context.position()),
                  FieldType.ANY,
                  Collated.NONE,
                  Usage.CONSTANT);
          case Term.Column column -> scope.resolve(column);
          case Term.Unary unary -> bindUnary(unary);
          case Term.Binary binary -> bindBinary(binary);
          case Term.IsNull test -> Predicates.isNull(bind(test.operand()));
          case Term.Between between -> new Predicates(this, scope).bind(between);
          case Term.InList in -> new Predicates(this, scope).bind(in);
          case Term.InQuery in -> new Predicates(this, scope).bind(in);
          case Term.Exists exists -> bindExists(exists);
          case Term.Subquery _ -> single(bindRow(term));
          case Term.Case choice -> bindCase(choice);
          case Term.Cast cast -> bindCast(cast);
          case Term.Collate collate -> bind(collate.operand()).with(explicit(collate, compilation));
          case Term.Call call -> new Calls(this, scope).bind(call);
          case Term.Raise raise -> bindRaise(raise);
          case Term.Row _ -> throw Compilation.refusal("row value misused");
        };
    compilation.descend(-1, context.position());
    return bound;
  }

  /// For a place that calls for a type, which then goes to a parameter.
  Bound bind(Term term, FieldType expected) {
    compilation.parameters().expect(term, expected);
    return bind(term);
  }

  /// Any term but a row or a subquery is a row of one.
  List<Bound> bindRow(Term term) {
    if (term instanceof Term.Row row) {
      return row.terms().stream().map(this::bind).toList();
    }
    if (!(term instanceof Term.Subquery(Query query))) {
      return List.of(bind(term));
    }
    BoundQuery subquery = bindSubquery(query, "SCALAR", true);
    var row = new SingleRow(subquery.rows(), cacheFor(subquery.usage()));
    return IntStream.range(0, subquery.columns().size())
        .mapToObj(i ->
            new Bound(
                    row.column(i),
                    subquery.columns().get(i).value().type(),
                    Collated.NONE,
                    onceIfCached(subquery.usage()))
                .resembling(List.of(subquery.columns().get(i).value())))
        .toList();
  }

  BoundQuery bindSubquery(Query query, String role, boolean isForOneRow) {
    BoundQuery bound = new QueryBinder(scope.inner(), query).forOneRow(isForOneRow).bind();
    scope.subqueries.add(
        new Selection.Subquery(
            (bound.usage().reads().isEmpty() ? "" : "CORRELATED ") + role, bound.rows()));
    return bound;
  }

  /// A register for the result of a subquery that depends on nothing around it, or else -1.
  int cacheFor(Usage subquery) {
    return subquery.reads().isEmpty() ? context.take(1) : -1;
  }

  static Usage onceIfCached(Usage subquery) {
    return (subquery.reads().isEmpty() ? Usage.CONSTANT : subquery).plus(Usage.SUBQUERY);
  }

  /// Evaluates some operands once, for an expression that uses them more often.
  Bound sharing(List<Bound> operands, Function<List<Bound>, Bound> use) {
    if (operands.stream()
        .allMatch(each -> each.usage().weight() <= 1 && !each.usage().isVolatile())) {
      return use.apply(operands);
    }
    int first = context.take(operands.size());
    Bound body =
        use.apply(
            IntStream.range(0, operands.size())
                .mapToObj(i -> operands.get(i).keptIn(first + i))
                .toList());
    Expression[] values = Bound.expressionsOf(operands);
    Expression result = body.expression();
    return new Bound(
            frame -> {
              frame.load(first, frame.evaluate(values));
              return result.evaluate(frame);
            },
            body.type(),
            body.collated(),
            body.usage().without(RegisterSet.of(first, values.length)).plus(Usage.of(operands)))
        .resembling(List.of(body));
  }

  static Collated explicit(Term.Collate collate, Compilation compilation) {
    Collation collation = compilation.schema().findCollation(collate.collation());
    if (collation == null) {
      throw ErrorCode.NO_SUCH_COLLATION.with(collate.collation());
    }
    return new Collated(collation, true);
  }

  private static Bound single(List<Bound> row) {
    if (row.size() != 1) {
      throw ErrorCode.SQL_COLUMN_COUNT.with(row.size(), 1);
    }
    return row.getFirst();
  }

  private Bound bindUnary(Term.Unary unary) {
    Bound operand =
        bind(
            unary.operand(),
            unary.operator() == Term.Prefix.NOT ? FieldType.BOOLEAN : FieldType.NUMBER);
    Expression value = operand.expression();
    Bound result =
        switch (unary.operator()) {
          case NOT -> not(operand);
          case PLUS -> new Bound(value, operand.type(), operand.collated(), operand.usage());
          case NEGATE ->
              Bound.of(
                  frame -> Arithmetic.negate(value.evaluate(frame)),
                  operand.type(),
                  List.of(operand));
          case BIT_NOT ->
              Bound.of(
                  frame -> Arithmetic.bitNot(value.evaluate(frame)),
                  operand.type(),
                  List.of(operand));
        };
    return result.resembling(List.of(operand));
  }

  private Bound bindBinary(Term.Binary binary) {
    return switch (binary.operator()) {
      case AND ->
          Predicates.and(
              bind(binary.left(), FieldType.BOOLEAN), bind(binary.right(), FieldType.BOOLEAN));
      case OR ->
          Predicates.or(
              bind(binary.left(), FieldType.BOOLEAN),
              bind(binary.right(), FieldType.BOOLEAN),
              context.position());
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          new Predicates(this, scope).bind(binary);
      case CONCAT ->
          concatenation(
              bind(binary.left(), FieldType.STRING), bind(binary.right(), FieldType.STRING));
      case ADD -> bindArithmetic(binary, Arithmetic::add);
      case SUBTRACT -> bindArithmetic(binary, Arithmetic::subtract);
      case MULTIPLY -> bindArithmetic(binary, Arithmetic::multiply);
      case DIVIDE -> bindArithmetic(binary, Arithmetic::divide);
      case REMAINDER -> bindArithmetic(binary, Arithmetic::remainder);
      case BIT_AND -> bindArithmetic(binary, Arithmetic::bitAnd);
      case BIT_OR -> bindArithmetic(binary, Arithmetic::bitOr);
      case SHIFT_LEFT -> bindArithmetic(binary, Arithmetic::shiftLeft);
      case SHIFT_RIGHT -> bindArithmetic(binary, Arithmetic::shiftRight);
    };
  }

  private Bound bindArithmetic(Term.Binary binary, BinaryOperator<@Nullable Object> operation) {
    Bound left = bind(binary.left(), FieldType.NUMBER);
    Bound right = bind(binary.right(), FieldType.NUMBER);
    Expression a = left.expression();
    Expression b = right.expression();
    return Bound.of(
            frame -> operation.apply(a.evaluate(frame), b.evaluate(frame)),
            Arithmetic.resultType(left.type(), right.type()),
            List.of(left, right))
        .resembling(List.of(left, right));
  }

  private Bound concatenation(Bound left, Bound right) {
    Bound joined =
        Bound.of(
            new Concatenation(left.expression(), right.expression(), context.position()),
            FieldType.STRING,
            List.of(left, right));
    if (left.collated().isExplicit()
        || right.collated().isExplicit()
        || left.collation().id() == right.collation().id()) {
      return joined.with(left.collated().against(right.collated()));
    }
    return joined;
  }

  private Bound bindExists(Term.Exists exists) {
    BoundQuery subquery = bindSubquery(exists.query(), "SCALAR", true);
    return new Bound(
        new SingleRow(subquery.rows(), cacheFor(subquery.usage())).exists(),
        FieldType.BOOLEAN,
        Collated.NONE,
        onceIfCached(subquery.usage()));
  }

  private Bound bindCase(Term.Case choice) {
    Term subject = choice.operand();
    if (subject == null) {
      return bindBranches(choice, condition -> bind(condition, FieldType.BOOLEAN));
    }
    var predicates = new Predicates(this, scope);
    return sharing(
        bindRow(subject),
        operand ->
            bindBranches(
                choice, value -> predicates.compare(Term.Operator.EQUAL, subject, operand, value)));
  }

  private Bound bindBranches(Term.Case choice, Function<Term, Bound> test) {
    var conditions = new ArrayList<Bound>();
    var results = new ArrayList<Bound>();
    for (Term.When branch : choice.branches()) {
      conditions.add(test.apply(branch.condition()));
      results.add(bind(branch.result()));
    }
    results.add(choice.otherwise() == null ? constant(null) : bind(choice.otherwise()));
    compilation.parameters().expectAmong(choice, results);
    return Bound.of(
            Logic.firstTrue(Bound.expressionsOf(conditions), Bound.expressionsOf(results)),
            commonType(
                choice.otherwise() == null ? results.subList(0, conditions.size()) : results),
            Stream.concat(conditions.stream(), results.stream()).toList())
        .resembling(results);
  }

  private Bound bindCast(Term.Cast cast) {
    Bound operand = bind(cast.operand());
    Expression value = operand.expression();
    FieldType type = cast.type();
    return Bound.of(frame -> Casts.cast(value.evaluate(frame), type), type, List.of(operand))
        .with(operand.collated());
  }

  private Bound bindRaise(Term.Raise raise) {
    if (!context.layout().isTrigger()) {
      throw Compilation.refusal("RAISE() may only be used within a trigger-program");
    }
    return new Bound(
        _ -> {
          throw new Interruption(raise.action(), ErrorCode.SQL_EXECUTE.with(raise.message()));
        },
        FieldType.SCALAR,
        Collated.NONE,
        Usage.VOLATILE);
  }
}
