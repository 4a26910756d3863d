package io.santoku.server.tool;

import static java.util.stream.Collectors.joining;

import io.santoku.redis.client.Answer;
import io.santoku.redis.client.Literals;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jline.utils.WCWidth;

/// Prints rows in aligned columns. Nothing in a value can act on a terminal.
final class ResultTable {
  /// A wider value is shown whole, but does not widen the other rows.
  private static final int MAX_PADDED_WIDTH = 100;

  private ResultTable() {}

  /// The first row has the names of the columns. A value is an [Answer], or is shown as its text.
  static void print(List<? extends List<?>> rows, PrintWriter out) {
    var widths = new int[rows.getFirst().size()];
    for (List<?> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.clamp(widthOf(show(row.get(i))), widths[i], MAX_PADDED_WIDTH);
      }
    }
    printRow(rows.getFirst(), widths, out);
    out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
    rows.subList(1, rows.size()).forEach(row -> printRow(row, widths, out));
  }

  /// With escapes for control characters, and for those that reorder or hide text.
  static String escape(String text) {
    var escaped = new StringBuilder();
    text.codePoints()
        .forEach(each -> {
          switch (Character.getType(each)) {
            case Character.CONTROL,
                Character.FORMAT,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR ->
                escaped.append(escape(each));
            default -> escaped.appendCodePoint(each);
          }
        });
    return escaped.toString();
  }

  private static String escape(int codePoint) {
    return switch (codePoint) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default ->
          codePoint < 0x100 ? "\\x%02X".formatted(codePoint) : "\\u%04X".formatted(codePoint);
    };
  }

  private static void printRow(List<?> row, int[] widths, PrintWriter out) {
    var line = new StringJoiner(" | ");
    for (int i = 0; i < widths.length; i++) {
      String shown = show(row.get(i));
      String padding = " ".repeat(Math.max(widths[i] - widthOf(shown), 0));
      boolean isLast = i == widths.length - 1;
      line.add(
          row.get(i) instanceof Answer.Whole || row.get(i) instanceof Answer.Real
              ? padding + shown
              : isLast ? shown : shown + padding);
    }
    out.println(line);
  }

  private static String show(Object value) {
    return switch (value) {
      case Answer.Bulk bulk when Literals.isText(bulk.content()) -> escape(bulk.text());
      case Answer other -> escape(Literals.of(other));
      default -> escape(value.toString());
    };
  }

  private static int widthOf(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }
}
