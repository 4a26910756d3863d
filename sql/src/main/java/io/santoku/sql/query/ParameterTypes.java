package io.santoku.sql.query;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Term;
import io.santoku.sql.plan.Bound;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The types that the places of a statement's parameters call for, for a client that can send only
/// strings. Of a parameter's places, the first that tells decides.
public final class ParameterTypes {
  private final Map<Integer, FieldType> types = new HashMap<>();

  /// [FieldType#ANY] if nothing tells.
  public FieldType typeOf(int number) {
    return types.getOrDefault(number, FieldType.ANY);
  }

  /// Notes the type that a term's place calls for, in case a parameter gives its value.
  public void expect(Term term, FieldType type) {
    if (type == FieldType.ANY || type == FieldType.SCALAR) {
      return;
    }
    switch (term) {
      case Term.Parameter(int number) -> types.putIfAbsent(number, type);
      case Term.Collate collate -> expect(collate.operand(), type);
      case Term.Subquery(Query query) -> expect(query, List.of(type));
      case Term.Case choice -> {
        choice.branches().forEach(branch -> expect(branch.result(), type));
        if (choice.otherwise() != null) {
          expect(choice.otherwise(), type);
        }
      }
      case Term.Call call when Calls.givesAnArgument(call) ->
          call.arguments().forEach(argument -> expect(argument, type));
      default -> {}
    }
  }

  /// Likewise for each column of a query.
  public void expect(Query query, List<FieldType> columns) {
    query.selects().stream()
        .flatMap(ParameterTypes::termsOf)
        .filter(terms -> terms.size() == columns.size())
        .forEach(terms -> {
          for (int i = 0; i < terms.size(); i++) {
            expect(terms.get(i), columns.get(i));
          }
        });
  }

  void expectLike(Query query, List<Bound> row) {
    expect(query, row.stream().map(Bound::likelyType).toList());
  }

  /// For a term that is compared with a row, which is most often a row of one.
  void expectLike(Term term, List<Bound> row) {
    List<Term> parts = term instanceof Term.Row several ? several.terms() : List.of(term);
    for (int i = 0; i < Math.min(parts.size(), row.size()); i++) {
      expect(parts.get(i), row.get(i).likelyType());
    }
  }

  /// For a term that chooses among values. A string tells nothing, since it may only be a marker,
  /// as in `NULLIF(?, '')`.
  void expectAmong(Term term, List<Bound> choices) {
    FieldType type = Bound.likelyTypeOf(choices);
    if (type != FieldType.STRING) {
      expect(term, type);
    }
  }

  private static Stream<List<Term>> termsOf(Select select) {
    return switch (select) {
      case Select.Values values -> values.rows().stream();
      case Select.Block block ->
          Stream.of(
              block.outputs().stream()
                  .filter(Select.Single.class::isInstance)
                  .map(output -> ((Select.Single) output).term())
                  .toList());
    };
  }
}
