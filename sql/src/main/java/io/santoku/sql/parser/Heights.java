package io.santoku.sql.parser;

import org.antlr.v4.runtime.Token;

/// Measures terms as they are built, those of their subqueries included, so that all who walk one
/// later may do so by recursion.
final class Heights {
  private static final int MAX_HEIGHT = 200;

  private final Tokens tokens;

  /// Of the terms built since the latest [#enter].
  private int tallest;

  private int depth;

  Heights(Tokens tokens) {
    this.tokens = tokens;
  }

  /// Starts on a term. The result is for [#leave].
  int enter(Token at) {
    check(++depth, at);
    int outer = tallest;
    tallest = 0;
    return outer;
  }

  /// Puts a node above all that has been built of the term.
  void grow(Token at) {
    check(++tallest, at);
  }

  void leave(int outer) {
    depth--;
    tallest = Math.max(tallest, outer);
  }

  private void check(int height, Token at) {
    if (height > MAX_HEIGHT) {
      throw tokens
          .position(at)
          .refuse(
              "Number of nodes in expression tree %d exceeds the limit (%d)"
                  .formatted(height, MAX_HEIGHT));
    }
  }
}
