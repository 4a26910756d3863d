package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Hoisted;
import io.santoku.sql.expression.Logic;
import io.santoku.sql.expression.Membership;
import io.santoku.sql.expression.Relation;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.Constraint;
import io.santoku.sql.plan.ListedRows;
import io.santoku.sql.plan.SetOperation;
import io.santoku.sql.plan.Usage;
import io.santoku.sql.value.Comparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds comparisons, and notes the [constraints][Constraint] that they put on columns.
final class Predicates {
  /// A shorter list is quicker to go through than to hash.
  private static final int MIN_HASHED_CANDIDATES = 8;

  private final TermBinder terms;
  private final Context context;
  private final ParameterTypes parameters;

  Predicates(TermBinder terms, Scope scope) {
    this.terms = terms;
    this.context = scope.context;
    this.parameters = context.compilation().parameters();
  }

  static Bound and(Bound left, Bound right) {
    return Bound.of(
            Logic.and(left.expression(), right.expression()),
            FieldType.BOOLEAN,
            List.of(left, right))
        .implying(
            Stream.concat(left.constraints().stream(), right.constraints().stream()).toList());
  }

  /// Where each side names values of the same column, it is one or the other of those.
  static Bound or(Bound left, Bound right, Position position) {
    Bound either =
        Bound.of(
            Logic.or(left.expression(), right.expression()),
            FieldType.BOOLEAN,
            List.of(left, right));
    for (Constraint a : left.constraints()) {
      Optional<Constraint> match =
          right.constraints().stream()
              .filter(b ->
                  a.namesValues()
                      && b.namesValues()
                      && a.register() == b.register()
                      && a.collation().id() == b.collation().id())
              .findFirst();
      if (match.isPresent()) {
        Constraint b = match.get();
        Rows both =
            new SetOperation(
                Query.SetOperator.UNION_ALL, a.values(), b.values(), List.of(), position);
        return either.implying(
            List.of(
                new Constraint(
                    a.register(),
                    Constraint.Kind.IN,
                    both,
                    a.usage().plus(b.usage()),
                    a.collation(),
                    a.convertsColumn() || b.convertsColumn())));
      }
    }
    return either;
  }

  static Bound isNull(Bound operand) {
    Expression value = operand.expression();
    return Bound.of(frame -> value.evaluate(frame) == null, FieldType.BOOLEAN, List.of(operand))
        .implying(
            constrain(
                operand, Constraint.Kind.IS_NULL, TermBinder.constant(null), operand.collation()));
  }

  static Bound relate(Term.Operator operator, Bound left, Bound right) {
    Collation collation = left.collated().against(right.collated()).collation();
    var constraints = new ArrayList<>(constrain(left, kindOf(operator, false), right, collation));
    constraints.addAll(constrain(right, kindOf(operator, true), left, collation));
    return Bound.of(
            Relation.of(
                operator,
                left.expression(),
                right.expression(),
                new Comparison(left.type(), right.type(), collation)),
            FieldType.BOOLEAN,
            List.of(left, right))
        .implying(constraints);
  }

  /// None unless the subject is a column, and the value is known before that column's row is.
  static List<Constraint> constrain(
      Bound subject, Constraint.Kind kind, Bound value, Collation collation) {
    boolean converts =
        subject.type().contains(FieldType.STRING) && FieldType.NUMBER.contains(value.type());
    return canConstrain(subject, value.usage())
        ? List.of(new Constraint(subject.register(), kind, value, collation, converts))
        : List.of();
  }

  Bound bind(Term.Binary comparison) {
    return compare(
        comparison.operator(),
        comparison.left(),
        terms.bindRow(comparison.left()),
        comparison.right());
  }

  /// The left term has been bound.
  Bound compare(Term.Operator operator, Term leftTerm, List<Bound> left, Term rightTerm) {
    List<Bound> right = terms.bindRow(rightTerm);
    parameters.expectLike(leftTerm, right);
    parameters.expectLike(rightTerm, left);
    return relate(operator, hoist(left), hoist(right));
  }

  Bound bind(Term.Between between) {
    return terms.sharing(
        terms.bindRow(between.operand()),
        operand ->
            and(
                compare(Term.Operator.GREATER_OR_EQUAL, between.operand(), operand, between.low()),
                compare(Term.Operator.LESS_OR_EQUAL, between.operand(), operand, between.high())));
  }

  Bound bind(Term.InList in) {
    List<Bound> operand = terms.bindRow(in.operand());
    if (in.candidates().size() == 1) {
      return compare(Term.Operator.EQUAL, in.operand(), operand, in.candidates().getFirst());
    }
    var rows = new ArrayList<List<Bound>>();
    for (Term candidate : in.candidates()) {
      parameters.expectLike(candidate, operand);
      rows.add(requireWidth(operand, terms.bindRow(candidate)));
      parameters.expectLike(in.operand(), rows.getLast());
    }
    Usage usage = Usage.of(rows.stream().flatMap(List::stream).toList());
    boolean isHashed = usage.isConstant() && rows.size() >= MIN_HASHED_CANDIDATES;
    return membership(
        operand,
        ListedRows.of(rows, usage, context.position()),
        operand.stream().map(_ -> FieldType.ANY).toList(),
        Bound.collationsOf(operand),
        isHashed ? usage.cached() : usage,
        isHashed ? context.take(1) : -1);
  }

  Bound bind(Term.InQuery in) {
    List<Bound> operand = terms.bindRow(in.operand());
    BoundQuery subquery = terms.bindSubquery(in.query(), "LIST", false);
    List<Bound> columns = requireWidth(operand, subquery.values());
    parameters.expectLike(in.operand(), columns);
    parameters.expectLike(in.query(), operand);
    return membership(
        operand,
        subquery.rows(),
        columns.stream().map(Bound::type).toList(),
        collations(operand, columns),
        TermBinder.onceIfCached(subquery.usage()),
        terms.cacheFor(subquery.usage()));
  }

  private Bound membership(
      List<Bound> operand,
      Rows candidates,
      List<FieldType> types,
      List<Collation> collations,
      Usage usage,
      int cacheRegister) {
    var comparisons = new Comparison[operand.size()];
    Arrays.setAll(
        comparisons, i -> new Comparison(operand.get(i).type(), types.get(i), collations.get(i)));
    var test =
        new Membership(
            Bound.expressionsOf(operand),
            candidates,
            comparisons,
            collations,
            cacheRegister,
            context.position());
    Bound first = operand.getFirst();
    return new Bound(test, FieldType.BOOLEAN, Collated.NONE, Usage.of(operand).plus(usage))
        .implying(
            canConstrain(first, usage)
                ? List.of(
                    new Constraint(
                        first.register(),
                        Constraint.Kind.IN,
                        test.candidates(),
                        usage,
                        collations.getFirst(),
                        false))
                : List.of());
  }

  private static Bound relate(Term.Operator operator, List<Bound> left, List<Bound> right) {
    requireWidth(left, right);
    if (operator == Term.Operator.NOT_EQUAL) {
      return TermBinder.not(relate(Term.Operator.EQUAL, left, right));
    } else if (left.size() == 1) {
      return relate(operator, left.getFirst(), right.getFirst());
    } else if (operator == Term.Operator.EQUAL) {
      // In halves, so that a wide row is not a deep expression.
      int half = left.size() / 2;
      return and(
          relate(operator, left.subList(0, half), right.subList(0, half)),
          relate(operator, left.subList(half, left.size()), right.subList(half, left.size())));
    }
    List<Collation> collations = collations(left, right);
    var comparisons = new Comparison[left.size()];
    Arrays.setAll(
        comparisons,
        i -> new Comparison(left.get(i).type(), right.get(i).type(), collations.get(i)));
    boolean rises = operator == Term.Operator.GREATER || operator == Term.Operator.GREATER_OR_EQUAL;
    return Bound.of(
            Relation.ofRows(
                operator, Bound.expressionsOf(left), Bound.expressionsOf(right), comparisons),
            FieldType.BOOLEAN,
            Stream.concat(left.stream(), right.stream()).toList())
        .implying(
            constrain(
                left.getFirst(),
                rises ? Constraint.Kind.AT_LEAST : Constraint.Kind.AT_MOST,
                right.getFirst(),
                collations.getFirst()));
  }

  /// What columns are compared with is often computed from parameters alone.
  private List<Bound> hoist(List<Bound> row) {
    return row.stream()
        .map(value ->
            value.usage().isConstant() && value.usage().weight() > 1
                ? new Bound(
                    new Hoisted(value.expression(), context.take(1)),
                    value.type(),
                    value.collated(),
                    value.usage())
                : value)
        .toList();
  }

  private static boolean canConstrain(Bound subject, Usage value) {
    return subject.register() >= 0
        && !value.isVolatile()
        && !value.reads().contains(subject.register());
  }

  private static Constraint.Kind kindOf(Term.Operator operator, boolean isMirrored) {
    return switch (operator) {
      case LESS -> isMirrored ? Constraint.Kind.ABOVE : Constraint.Kind.BELOW;
      case LESS_OR_EQUAL -> isMirrored ? Constraint.Kind.AT_LEAST : Constraint.Kind.AT_MOST;
      case GREATER -> isMirrored ? Constraint.Kind.BELOW : Constraint.Kind.ABOVE;
      case GREATER_OR_EQUAL -> isMirrored ? Constraint.Kind.AT_MOST : Constraint.Kind.AT_LEAST;
      default -> Constraint.Kind.EQUAL;
    };
  }

  private static List<Collation> collations(List<Bound> left, List<Bound> right) {
    return IntStream.range(0, left.size())
        .mapToObj(i -> left.get(i).collated().against(right.get(i).collated()).collation())
        .toList();
  }

  private static List<Bound> requireWidth(List<Bound> left, List<Bound> right) {
    if (left.size() != right.size()) {
      throw ErrorCode.SQL_COLUMN_COUNT.with(left.size(), right.size());
    }
    return right;
  }
}
