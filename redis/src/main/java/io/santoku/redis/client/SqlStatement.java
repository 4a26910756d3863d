package io.santoku.redis.client;

import java.util.List;
import java.util.Set;

/// What a client can tell of a statement without parsing it.
///
/// @param text without its `;`
/// @param outline its tokens that are outside of parentheses, of which there is at least one
public record SqlStatement(String text, List<Token> outline) {
  /// A word or a mark.
  ///
  /// @param word in capitals; what is in quotes or parentheses is just the mark that opens it
  /// @param start its place in the text
  public record Token(String word, int start) {}

  private static final Set<String> CHANGES = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE");
  private static final Set<String> QUERIES = Set.of("SELECT", "VALUES");

  public boolean isQuery() {
    return QUERIES.contains(verb());
  }

  public boolean changesRows() {
    return CHANGES.contains(verb());
  }

  public boolean startsTransaction() {
    return words().equals(List.of("START", "TRANSACTION"));
  }

  public boolean endsTransaction() {
    return words().equals(List.of("COMMIT")) || words().equals(List.of("ROLLBACK"));
  }

  /// Whether it drops or deletes something, or updates every row.
  public boolean isDestructive() {
    return switch (verb()) {
      case "DROP", "TRUNCATE", "DELETE" -> true;
      case "UPDATE" -> !words().contains("WHERE");
      case "ALTER" -> words().contains("DROP");
      default -> false;
    };
  }

  public List<String> words() {
    return outline.stream().map(Token::word).toList();
  }

  /// The first word, or the one that follows the common tables.
  private String verb() {
    String first = outline.getFirst().word();
    if (!first.equals("WITH")) {
      return first;
    }
    return words().stream()
        .filter(word -> QUERIES.contains(word) || CHANGES.contains(word))
        .findFirst()
        .orElse(first);
  }
}
