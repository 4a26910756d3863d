package io.santoku.server.tool;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Finds the statements in text that comes a line at a time. A `;` ends one, unless it is in
/// quotes, in a comment or in a trigger's body.
final class StatementSplitter {
  /// One without its `;`.
  ///
  /// @param opening its first three words, in capitals and with one space between them
  record Statement(String text, String opening) {}

  private static final int OPENING_WORDS = 3;

  private final StringBuilder text = new StringBuilder();
  private final List<String> opening = new ArrayList<>();

  /// What will close the quotes or the comment that it is in.
  private String awaited = "";

  private String latestToken = "";
  private boolean isAfterBody;

  /// Whether it holds nothing but space and whole comments.
  boolean isEmpty() {
    return opening.isEmpty() && (awaited.isEmpty() || awaited.equals("\n"));
  }

  /// Returns the statements that these lines complete.
  List<Statement> add(String lines) {
    var complete = new ArrayList<Statement>();
    for (int at = 0; at < lines.length(); ) {
      int end;
      if (!awaited.isEmpty()) {
        int found = lines.indexOf(awaited, at);
        end = found < 0 ? lines.length() : found + awaited.length();
        awaited = found < 0 ? awaited : "";
      } else if (lines.charAt(at) == ';' && (isAfterBody || !isTrigger())) {
        complete.addAll(finish());
        at++;
        continue;
      } else {
        end = passToken(lines, at);
      }
      text.append(lines, at, end);
      at = end;
    }
    return complete;
  }

  /// Returns what is left, if that is a statement.
  List<Statement> finish() {
    List<Statement> left =
        opening.isEmpty()
            ? List.of()
            : List.of(new Statement(text.toString().strip(), String.join(" ", opening)));
    text.setLength(0);
    opening.clear();
    awaited = "";
    latestToken = "";
    isAfterBody = false;
    return left;
  }

  private boolean isTrigger() {
    return opening.size() > 1
        && opening.get(0).equals("CREATE")
        && opening.get(1).equals("TRIGGER");
  }

  private int passToken(String lines, int at) {
    char first = lines.charAt(at);
    if (lines.startsWith("--", at) || lines.startsWith("/*", at)) {
      awaited = first == '-' ? "\n" : "*/";
      return at + 2;
    }
    int end = at + 1;
    while (isInWord(first) && end < lines.length() && isInWord(lines.charAt(end))) {
      end++;
    }
    if (!Character.isWhitespace(first)) {
      String token = lines.substring(at, end).toUpperCase(Locale.ROOT);
      awaited = first == '\'' || first == '"' ? token : "";
      isAfterBody = token.equals("END") && latestToken.equals(";");
      latestToken = token;
      if (opening.size() < OPENING_WORDS) {
        opening.add(token);
      }
    }
    return end;
  }

  private static boolean isInWord(char each) {
    return Character.isLetterOrDigit(each) || each == '_' || each == '$';
  }
}
