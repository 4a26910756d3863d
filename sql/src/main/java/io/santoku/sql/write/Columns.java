package io.santoku.sql.write;

import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.Layout;
import io.santoku.sql.query.Scope;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Casts;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a table's columns do to the values that are written to them.
final class Columns {
  private final Space space;
  private final FieldType[] types;
  private final @Nullable Expression[] defaults;
  private final Layout layout;

  /// The field that a sequence fills in, or -1.
  final int autoIncrementField;

  Columns(Compilation compilation, Space space) {
    Context context = Context.root(compilation, false);
    this.space = space;
    this.types = space.fields().stream().map(FieldDefinition::type).toArray(FieldType[]::new);
    this.defaults = new Expression[types.length];
    this.layout = context.layout();
    this.autoIncrementField = space.autoIncrement() == null ? -1 : space.autoIncrement().field();
    for (int i = 0; i < types.length; i++) {
      if (space.fields().get(i).options().get("default") instanceof String text) {
        defaults[i] = bindDefault(context, text);
      }
    }
  }

  int count() {
    return types.length;
  }

  FieldType typeOf(int field) {
    return types[field];
  }

  /// `clause` is what Tarantool calls the list, if it names one twice.
  static List<Integer> numbersOf(Space space, List<String> names, String clause) {
    var numbers = new LinkedHashSet<Integer>();
    for (String name : names) {
      Integer number = space.format().numbersByName().get(name);
      if (number == null) {
        throw ErrorCode.NO_SUCH_FIELD_NAME_IN_SPACE.with(name, space.name());
      } else if (!numbers.add(number)) {
        throw Compilation.refusal(clause + " id list: duplicate column name " + name);
      }
    }
    return List.copyOf(numbers);
  }

  @Nullable Object defaultOf(int field, Execution execution) {
    Expression value = defaults[field];
    return value == null ? null : value.evaluate(layout.newFrame(execution));
  }

  /// As in Tarantool, a `BEFORE` trigger sees -1 where a sequence is yet to give a value.
  @Nullable Object[] beforeGeneration(@Nullable Object[] row) {
    var shown = row.clone();
    if (autoIncrementField >= 0
        && autoIncrementField < row.length
        && row[autoIncrementField] == null) {
      shown[autoIncrementField] = -1L;
    }
    return shown;
  }

  void convert(@Nullable Object[] row, int[] fields) {
    for (int field : fields) {
      row[field] = Casts.assign(row[field], types[field]);
    }
  }

  /// Enforces `NOT NULL`. Returns false if the row is to be passed over.
  boolean admit(@Nullable Object[] row, int[] fields, OnConflict policy, Execution execution) {
    for (int field : fields) {
      if (row[field] != null
          || field == autoIncrementField
          || space.fields().get(field).isNullable()) {
        continue;
      }
      FieldDefinition column = space.fields().get(field);
      OnConflict action = policy == OnConflict.UNSPECIFIED ? actionOf(column) : policy;
      if (action == OnConflict.IGNORE) {
        return false;
      } else if (action == OnConflict.REPLACE) {
        row[field] = Casts.assign(defaultOf(field, execution), types[field]);
      }
      if (row[field] == null) {
        throw new Interruption(
            action,
            ErrorCode.SQL_EXECUTE.with(
                "NOT NULL constraint failed: " + space.name() + "." + column.name()));
      }
    }
    return true;
  }

  /// One that is wrong fails only the statements that use it.
  private static Expression bindDefault(Context context, String text) {
    try {
      return new Scope(context).bind(context.compilation().parseTerm(text)).expression();
    } catch (BoxException wrong) {
      return _ -> {
        throw wrong;
      };
    }
  }

  private static OnConflict actionOf(FieldDefinition column) {
    return Arrays.stream(OnConflict.values())
        .filter(action ->
            action.name().equalsIgnoreCase(String.valueOf(column.options().get("nullable_action"))))
        .findAny()
        .orElse(OnConflict.ABORT);
  }
}
