package io.santoku.console.sql;

import io.santoku.redis.client.SqlStatement;
import java.util.List;

/// Gives a query a `LIMIT`, or lowers the one it has. Cutting its reply instead would leave the
/// server to read, sort and hold every row.
final class RowLimit {
  /// Ends a comment of either kind, which may be open at the end of a statement.
  private static final String PAST_COMMENT = "\n/**/ ";

  private RowLimit() {}

  /// Anything but a query stays as it is.
  static String apply(SqlStatement statement, int maxRows) {
    String text = statement.text();
    List<String> words = statement.words();
    int limit = words.indexOf("LIMIT");
    if (!statement.isQuery()) {
      return text;
    } else if (endsWithValues(words)) {
      return "SELECT * FROM (" + text + PAST_COMMENT + ") LIMIT " + maxRows;
    } else if (limit < 0) {
      return text + PAST_COMMENT + "LIMIT " + maxRows;
    }
    // It is `LIMIT count [OFFSET skipped]` or `LIMIT skipped, count`.
    int first = Math.max(limit, words.lastIndexOf(",")) + 1;
    int after = words.lastIndexOf("OFFSET") > limit ? words.lastIndexOf("OFFSET") : words.size();
    if (first >= after || (after == first + 1 && isAtMost(words.get(first), maxRows))) {
      return text;
    }
    int start = statement.outline().get(first).start();
    int end = after == words.size() ? text.length() : statement.outline().get(after).start();
    return text.substring(0, start)
        + ("LEAST(CAST((" + text.substring(start, end) + PAST_COMMENT + ") AS INTEGER), ")
        + (maxRows + ") ")
        + text.substring(end);
  }

  /// The dialect allows no `LIMIT` there.
  private static boolean endsWithValues(List<String> words) {
    return words.lastIndexOf("VALUES") > words.lastIndexOf("SELECT");
  }

  private static boolean isAtMost(String word, int maxRows) {
    return word.matches("[0-9]{1,9}") && Integer.parseInt(word) <= maxRows;
  }
}
