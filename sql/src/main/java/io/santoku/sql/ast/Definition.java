package io.santoku.sql.ast;

import io.santoku.engine.tuple.FieldType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement that changes or describes the schema.
public sealed interface Definition extends Statement {
  /// Of a table, a result, a key, and each list of terms that goes with one.
  int MAX_COLUMNS = 2000;

  /// `CREATE TABLE`.
  ///
  /// @param constraints in the order in which they were written
  /// @param autoIncrement a part of the primary key
  /// @param shardKey empty unless it names one
  record CreateTable(
      String name,
      boolean ifNotExists,
      List<Column> columns,
      List<Constraint> constraints,
      @Nullable Term autoIncrement,
      @Nullable String engine,
      List<String> shardKey,
      @Nullable OverKeys overKeys)
      implements Definition {
    /// A column, without its constraints.
    ///
    /// @param spelling its name as it was written, without quotes
    /// @param nullRules one for each `NULL` and `NOT NULL`
    public record Column(
        String name,
        String spelling,
        FieldType type,
        @Nullable String collation,
        List<NullRule> nullRules,
        @Nullable Default defaultValue) {}

    public record NullRule(boolean allowsNull, OnConflict onConflict) {}

    /// The expression after `DEFAULT`.
    ///
    /// @param isConstant whether it is free of columns, parameters and subqueries
    public record Default(String text, boolean isConstant) {}

    public record OverKeys(String pattern, int database) {}
  }

  record CreateIndex(
      String name, boolean ifNotExists, boolean isUnique, String table, List<Term> parts)
      implements Definition {}

  /// `CREATE TRIGGER`.
  ///
  /// @param columns those of `UPDATE OF`, or none
  /// @param body queries and changes
  record CreateTrigger(
      String name,
      boolean ifNotExists,
      Timing timing,
      Event event,
      List<String> columns,
      String table,
      @Nullable Term when,
      List<Statement> body,
      Wording wording)
      implements Definition {
    public enum Timing {
      BEFORE,
      AFTER,
      INSTEAD_OF
    }

    public enum Event {
      INSERT,
      UPDATE,
      DELETE
    }

    /// The statement as it is kept, cut where it names its table.
    public record Wording(String head, String table, String tail) {}
  }

  /// `CREATE VIEW`.
  ///
  /// @param columns empty unless it names them
  /// @param tables the tables and views that its query names
  /// @param text the statement as it is kept
  record CreateView(
      String name,
      boolean ifNotExists,
      List<String> columns,
      Query query,
      Set<String> tables,
      String text)
      implements Definition {}

  record DropTable(String name, boolean ifExists, boolean isView) implements Definition {}

  record DropIndex(String name, boolean ifExists, String table) implements Definition {}

  record DropTrigger(String name, boolean ifExists) implements Definition {}

  record Truncate(String table) implements Definition {}

  record Rename(String table, String newName) implements Definition {}

  record AddColumn(String table, CreateTable.Column column) implements Definition {}

  record AddConstraint(String table, Constraint constraint) implements Definition {}

  record DropConstraint(String table, String name) implements Definition {}

  record SwitchCheck(String table, String name, boolean isEnabled) implements Definition {}

  /// `PRAGMA`.
  ///
  /// @param arguments none, a table, or a table and an index
  record Pragma(String name, List<String> arguments) implements Definition {}
}
