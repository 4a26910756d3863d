package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Term;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Logic;
import io.santoku.sql.function.BuiltIn;
import io.santoku.sql.function.BuiltIns;
import io.santoku.sql.function.CallSite;
import io.santoku.sql.plan.Aggregate;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.plan.Usage;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Binds calls of functions.
final class Calls {
  private record Site(Collation collation, List<FieldType> types, Position position)
      implements CallSite {
    @Override
    public FieldType declaredTypeOf(int argument) {
      return types.get(argument);
    }
  }

  private static final Set<String> CHOOSERS =
      Set.of(
          "COALESCE", "IFNULL", "NULLIF", "GREATEST", "LEAST", "MIN", "MAX", "LIKELY", "UNLIKELY");

  private final TermBinder terms;
  private final Scope scope;

  Calls(TermBinder terms, Scope scope) {
    this.terms = terms;
    this.scope = scope;
  }

  static boolean givesAnArgument(Term.Call call) {
    return CHOOSERS.contains(call.name());
  }

  /// Such a call evaluates only the arguments that it needs.
  private static boolean choosesFirstValue(Term.Call call) {
    return call.name().equals("COALESCE") || call.name().equals("IFNULL");
  }

  Bound bind(Term.Call call) {
    if (call.isDistinct() && call.arguments().size() != 1) {
      throw Compilation.refusal("DISTINCT aggregates must have exactly one argument");
    }
    BuiltIn function = BuiltIns.find(call.name(), call.arguments().size());
    return switch (function.body()) {
      case BuiltIn.Scalar body -> bindScalar(call, function, body);
      case BuiltIn.Aggregate body -> bindAggregate(call, function, body);
    };
  }

  private Bound bindScalar(Term.Call call, BuiltIn function, BuiltIn.Scalar body) {
    List<Bound> arguments = bindArguments(call);
    Expression[] values = Bound.expressionsOf(arguments);
    if (choosesFirstValue(call)) {
      return Bound.of(Logic.firstNotNull(values), FieldType.SCALAR, arguments)
          .resembling(arguments);
    }
    CallSite site = siteOf(call, function, arguments);
    Usage usage =
        Usage.of(arguments).plus(function.isDeterministic() ? Usage.NONE : Usage.VOLATILE);
    var bound =
        new Bound(
                frame -> body.apply(frame.evaluate(values), site, frame.execution),
                function.returns(),
                collatedResult(function, arguments),
                usage)
            .resembling(choicesOf(call, arguments));
    return call.name().equals("LIKE") && arguments.size() == 2
        ? bound.implying(
            LikePrefix.constraints(arguments.get(0), arguments.get(1), site.collation()))
        : bound;
  }

  /// It belongs to the innermost query whose columns it reads.
  private Bound bindAggregate(Term.Call call, BuiltIn function, BuiltIn.Aggregate body) {
    Aggregation here = scope.aggregation;
    Bound known = here.find(call);
    if (known != null) {
      return known;
    }
    Aggregation.Place place = here.place;
    here.place = Aggregation.Place.ARGUMENT;
    List<Bound> arguments = bindArguments(call);
    here.place = place;
    Scope owner = scope.ownerOf(Usage.of(arguments));
    int register = scope.context.take(1);
    owner.aggregation.add(
        new Aggregate(
            call.name(),
            body,
            siteOf(call, function, arguments),
            arguments,
            call.isDistinct(),
            register),
        !owner.equals(scope));
    Bound result =
        Bound.ofRegister(register, function.returns(), collatedResult(function, arguments))
            .resembling(choicesOf(call, arguments));
    here.remember(call, result);
    return result;
  }

  private List<Bound> bindArguments(Term.Call call) {
    List<Bound> arguments = call.arguments().stream().map(terms::bind).toList();
    scope.context.compilation().parameters().expectAmong(call, choicesOf(call, arguments));
    return arguments;
  }

  private static List<Bound> choicesOf(Term.Call call, List<Bound> arguments) {
    return givesAnArgument(call) ? arguments : List.of();
  }

  private CallSite siteOf(Term.Call call, BuiltIn function, List<Bound> arguments) {
    return new Site(
        function.usesCollation() ? prevailing(arguments).collation() : Collation.NONE,
        IntStream.range(0, arguments.size())
            .mapToObj(i ->
                hasDeclaredType(call.arguments().get(i))
                    ? arguments.get(i).type()
                    : FieldType.SCALAR)
            .toList(),
        scope.context.position());
  }

  private static boolean hasDeclaredType(Term term) {
    return term instanceof Term.Column || term instanceof Term.Cast;
  }

  private static Collated collatedResult(BuiltIn function, List<Bound> arguments) {
    Collated collated = function.usesCollation() ? prevailing(arguments) : Collated.NONE;
    return function.returns().contains(FieldType.STRING) ? collated : Collated.NONE;
  }

  private static Collated prevailing(List<Bound> arguments) {
    return arguments.stream().map(Bound::collated).reduce(Collated.NONE, Collated::against);
  }
}
