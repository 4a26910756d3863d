package io.santoku.wire.randomsql;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/// A statement, with what it takes to compare two answers to it.
///
/// @param template has the tables that it reads between `«` and `»`
/// @param kinds those of the result's columns, or none if its values are to be compared exactly
/// @param orderedColumns how many of the first columns the rows are sorted by
public record SqlStatement(
    String template, List<Object> parameters, List<Kind> kinds, int orderedColumns) {
  /// An average is not exact, so a sum of averages depends on their order.
  private static final MathContext COMPARED_DIGITS = new MathContext(12);

  public static String showExactly(Object value) {
    return switch (value) {
      case String text -> "'" + text + "'";
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      case null, default -> String.valueOf(value);
    };
  }

  public String text() {
    return template.replaceAll("[«»]", "");
  }

  /// The same for a planner that has no index to use: a `LIMIT` hides each table, and only the
  /// indexes that are constraints get made. It is empty if nothing is left to do.
  public String textWithoutIndexes() {
    return template.startsWith("CREATE INDEX")
        ? ""
        : template.replaceAll("«(\\w+)»", "(SELECT * FROM $1 LIMIT 1000000 OFFSET 0)");
  }

  public boolean isQuery() {
    return template.startsWith("SELECT") || template.startsWith("WITH");
  }

  /// Shows rows so that all right answers look the same: those whose order is open are sorted.
  public String show(List<?> rows) {
    var lines = new ArrayList<String>();
    List<String> lastKey = List.of();
    int firstTied = 0;
    for (Object row : rows) {
      List<String> cells = cellsOf((List<?>) row);
      if (!cells.subList(0, orderedColumns).equals(lastKey)) {
        lines.subList(firstTied, lines.size()).sort(null);
        lastKey = cells.subList(0, orderedColumns);
        firstTied = lines.size();
      }
      lines.add("[" + String.join(", ", cells) + " ]");
    }
    lines.subList(firstTied, lines.size()).sort(null);
    return lines.toString();
  }

  @Override
  public String toString() {
    return text() + " with " + parameters.stream().map(SqlStatement::showValue).toList();
  }

  private List<String> cellsOf(List<?> row) {
    var cells = new ArrayList<String>();
    for (int i = 0; i < row.size(); i++) {
      Kind kind = i < kinds.size() ? kinds.get(i) : null;
      cells.add(
          showValue(
              switch (row.get(i)) {
                case String text when kind == Kind.CASELESS -> text.toLowerCase(Locale.ROOT);
                // Tarantool's temporary tables turn these into doubles.
                case Number number when kind == Kind.NUMBER -> number.doubleValue();
                case null, default -> row.get(i);
              }));
    }
    return cells;
  }

  private static String showValue(Object value) {
    return showExactly(
        value instanceof Double number
            ? new BigDecimal(number, COMPARED_DIGITS).doubleValue()
            : value);
  }
}
