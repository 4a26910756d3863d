package io.santoku.sql.query;

import io.santoku.engine.space.Collation;
import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Schema;
import io.santoku.sql.plan.Bound;
import io.santoku.sql.plan.Collated;
import io.santoku.sql.runtime.ResultColumn;
import org.jspecify.annotations.Nullable;

/// A column of a table or of a query's result.
///
/// @param table what its name may be qualified with
record OutputColumn(@Nullable String table, ResultColumn description, Bound value) {
  /// Of a space, with its value in a register.
  static OutputColumn of(
      String table, FieldDefinition field, boolean isAutoIncrement, int register, Schema schema) {
    Collation collation =
        field.options().get("collation") instanceof Long id
            ? schema.collation(id.intValue())
            : Collation.NONE;
    Bound value = Bound.ofRegister(register, field.type(), new Collated(collation, false));
    return new OutputColumn(
        table,
        new ResultColumn(
            field.name(),
            table + "." + field.name(),
            field.type(),
            field.name(),
            collationNameOf(value),
            field.isNullable(),
            isAutoIncrement),
        value);
  }

  static OutputColumn computed(String name, String text, Bound value) {
    return new OutputColumn(
        null,
        new ResultColumn(name, name, value.type(), text, collationNameOf(value), null, false),
        value);
  }

  String name() {
    return description.name();
  }

  /// As a query gives it.
  OutputColumn selected(@Nullable String alias, String text) {
    return renamed(
        table,
        alias == null ? name() : alias,
        alias == null ? description.fullName() : alias,
        text,
        value);
  }

  /// As `*` gives it.
  OutputColumn expanded() {
    return renamed(
        table, name(), table == null ? name() : table + "." + name(), description.text(), value);
  }

  /// Under an alias of its table.
  OutputColumn in(String alias) {
    return new OutputColumn(alias, description, value);
  }

  /// As a column of a subquery in `FROM`.
  OutputColumn within(@Nullable String newTable, String name, Bound newValue) {
    return renamed(
        newTable,
        name,
        newTable == null ? name : newTable + "." + name,
        name,
        newValue.with(value.collated().asImplicit()));
  }

  private OutputColumn renamed(
      @Nullable String newTable, String name, String fullName, String text, Bound newValue) {
    return new OutputColumn(
        newTable,
        new ResultColumn(
            name,
            fullName,
            description.type(),
            text,
            description.collation(),
            description.isNullable(),
            description.isAutoIncrement()),
        newValue);
  }

  private static @Nullable String collationNameOf(Bound value) {
    return value.collated().isNone() ? null : value.collation().name();
  }
}
