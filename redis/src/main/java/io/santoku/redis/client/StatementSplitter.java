package io.santoku.redis.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Finds the statements in text that comes a line at a time. A `;` ends one, unless it is in
/// quotes, in a comment or in a trigger's body.
public final class StatementSplitter {
  private final StringBuilder text = new StringBuilder();
  private final List<SqlStatement.Token> outline = new ArrayList<>();
  private int openParentheses;

  /// What will close the quotes or the comment that it is in.
  private String awaited = "";

  private String latestToken = "";
  private boolean isAfterBody;

  /// The statements of a whole text, whose last needs no `;`.
  public static List<SqlStatement> split(String text) {
    var splitter = new StatementSplitter();
    var all = new ArrayList<>(splitter.add(text));
    all.addAll(splitter.finish());
    return all;
  }

  /// Whether it holds nothing but space and whole comments.
  public boolean isEmpty() {
    return outline.isEmpty() && (awaited.isEmpty() || awaited.equals("\n"));
  }

  /// Returns the statements that these lines complete.
  public List<SqlStatement> add(String lines) {
    var complete = new ArrayList<SqlStatement>();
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
      } else if (text.isEmpty() && Character.isWhitespace(lines.charAt(at))) {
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
  public List<SqlStatement> finish() {
    List<SqlStatement> left =
        outline.isEmpty()
            ? List.of()
            : List.of(new SqlStatement(text.toString().stripTrailing(), List.copyOf(outline)));
    text.setLength(0);
    outline.clear();
    openParentheses = 0;
    awaited = "";
    latestToken = "";
    isAfterBody = false;
    return left;
  }

  private boolean isTrigger() {
    return outline.size() > 1
        && outline.get(0).word().equals("CREATE")
        && outline.get(1).word().equals("TRIGGER");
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
      if (openParentheses == 0) {
        outline.add(new SqlStatement.Token(token, text.length()));
      }
      if (first == '(') {
        openParentheses++;
      } else if (first == ')' && openParentheses > 0) {
        openParentheses--;
      }
    }
    return end;
  }

  private static boolean isInWord(char each) {
    return Character.isLetterOrDigit(each) || each == '_' || each == '$';
  }
}
