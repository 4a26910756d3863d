package io.santoku.engine.tuple;

import java.util.ArrayList;
import java.util.List;

/// Reads the text of one [FieldPath].
final class FieldPathParser {
  private static final int MAX_STEPS = 128;
  private static final int END = -1;

  private final int[] characters;
  private final boolean allowsEveryElement;
  private int at;

  FieldPathParser(String text) {
    this(text, true);
  }

  FieldPathParser(String text, boolean allowsEveryElement) {
    this.characters = text.codePoints().toArray();
    this.allowsEveryElement = allowsEveryElement;
  }

  /// All that are still unread.
  List<FieldPath.Step> steps() throws FieldPath.SyntaxException {
    var steps = new ArrayList<FieldPath.Step>();
    while (peek() != END) {
      require(steps.size() < MAX_STEPS);
      steps.add(step());
    }
    return List.copyOf(steps);
  }

  FieldPath.Step step() throws FieldPath.SyntaxException {
    if (!accept('[')) {
      require(accept('.') || at == 0);
      return identifier();
    }
    FieldPath.Step step = bracketed();
    require(accept(']'));
    return step;
  }

  private FieldPath.Step identifier() throws FieldPath.SyntaxException {
    int start = at;
    require(peek() == '_' || Character.isLetter(peek()));
    while (peek() == '_' || Character.isLetterOrDigit(peek())) {
      at++;
    }
    return memberFrom(start);
  }

  private FieldPath.Step bracketed() throws FieldPath.SyntaxException {
    int quote = peek();
    if (allowsEveryElement && accept('*')) {
      return new FieldPath.EveryElement();
    }
    if (!accept('"') && !accept('\'')) {
      return element();
    }
    int start = at;
    while (peek() != quote && peek() != END) {
      at++;
    }
    require(at > start);
    FieldPath.Step member = memberFrom(start);
    require(accept(quote));
    return member;
  }

  private FieldPath.Step element() throws FieldPath.SyntaxException {
    int start = at;
    long number = 0;
    for (; peek() >= '0' && peek() <= '9'; at++) {
      number = Math.min(10 * number + peek() - '0', Integer.MAX_VALUE);
    }
    if (number == 0) {
      throw new FieldPath.SyntaxException(start + 1);
    }
    return new FieldPath.Element((int) number - 1);
  }

  private FieldPath.Step memberFrom(int start) {
    return new FieldPath.Member(new String(characters, start, at - start));
  }

  private int peek() {
    return at < characters.length ? characters[at] : END;
  }

  private boolean accept(int character) {
    boolean isThere = peek() == character;
    at += isThere ? 1 : 0;
    return isThere;
  }

  private void require(boolean isRight) throws FieldPath.SyntaxException {
    if (!isRight) {
      throw new FieldPath.SyntaxException(at + 1);
    }
  }
}
