package io.santoku.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlLexer;
import io.santoku.sql.grammar.SqlParser;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// One statement's tokens, and what they say.
///
/// A parse tree takes some 200 bytes for a token. What makes statements long is rows of literals,
/// so those are turned into terms at once, and stand in the list as a single token.
final class Tokens {
  private static final int MAX_TOKENS = 2_000_000;
  private static final int MAX_UNFOLDED_TOKENS = 500_000;
  private static final int MAX_NAME_LENGTH = 65_000;
  private static final int SHOWN_NAME_LENGTH = 64;

  private final StatementText text;
  private final List<Token> all = new ArrayList<>();
  private final Parameters parameters = new Parameters();
  private final IdentityHashMap<Token, Integer> parameterNumbers = new IdentityHashMap<>();
  private final IdentityHashMap<Token, List<List<Term>>> foldedRows = new IdentityHashMap<>();

  Tokens(StatementText text, SqlLexer lexer) {
    this.text = text;
    int latestOpen = 0;
    for (int count = 0; all.isEmpty() || all.getLast().getType() != Token.EOF; count++) {
      var token = (CommonToken) lexer.nextToken();
      checkCount(count, MAX_TOKENS, token);
      all.add(token);
      switch (token.getType()) {
        case SqlParser.WORD -> token.setType(Keywords.typeOf(text(token)));
        case SqlParser.PARAMETER -> parameterNumbers.put(token, parameters.numberOf(text(token)));
        case SqlParser.OPEN -> latestOpen = all.size() - 1;
        case SqlParser.CLOSE -> {
          fold(latestOpen);
          latestOpen = 0;
        }
        default -> {}
      }
    }
    checkCount(all.size(), MAX_UNFOLDED_TOKENS, all.getLast());
  }

  /// The last is the end of the text.
  List<Token> all() {
    return all;
  }

  Token before(Token token) {
    return all.get(Math.max(token.getTokenIndex() - 1, 0));
  }

  Token after(Token token) {
    return all.get(token.getTokenIndex() + 1);
  }

  Position position(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  Position positionAfter(Token token) {
    return position(after(token));
  }

  String text(Token token) {
    return token.getType() == Token.EOF ? "" : text(token, token);
  }

  /// As it was written.
  String text(ParserRuleContext rule) {
    return text(rule.getStart(), rule.getStop());
  }

  String text(Token first, Token last) {
    return text.text(first.getStartIndex(), last.getStopIndex() + 1);
  }

  String textBetween(Token left, Token right) {
    return text.text(left.getStopIndex() + 1, right.getStartIndex());
  }

  byte[] unquoted(Token token) {
    return text.unquoted(token.getStartIndex(), token.getStopIndex());
  }

  /// A name or a string as it was written, without its quotes.
  String spelling(Token token) {
    return isQuoted(token) ? new String(unquoted(token), UTF_8) : text(token);
  }

  /// That of a rule's last token, in upper case unless it is quoted.
  String name(ParserRuleContext rule) {
    Token token = rule.getStop();
    String name = isQuoted(token) ? spelling(token) : text(token).toUpperCase(Locale.ROOT);
    if (name.length() > MAX_NAME_LENGTH) {
      throw ErrorCode.IDENTIFIER.with(name.substring(0, SHOWN_NAME_LENGTH));
    }
    return name;
  }

  @Nullable String optionalName(@Nullable ParserRuleContext rule) {
    return rule == null ? null : name(rule);
  }

  List<String> names(SqlParser.@Nullable NamesContext list) {
    return list == null ? List.of() : list.name().stream().map(this::name).toList();
  }

  List<List<Term>> rowsOf(Token folded) {
    return Objects.requireNonNull(foldedRows.get(folded));
  }

  int numberOf(Token parameter) {
    return Objects.requireNonNull(parameterNumbers.get(parameter));
  }

  List<String> parameterNames() {
    return parameters.names();
  }

  void refuseParameters() {
    for (Token token : all) {
      if (token.getType() == SqlParser.PARAMETER) {
        throw positionAfter(token).refuse("bindings are not allowed in DDL");
      }
    }
  }

  /// Folds all from an opening parenthesis on, if it is a row of literals where one is expected.
  private void fold(int open) {
    int previous = typeAt(open - 1);
    boolean continuesRows =
        previous == SqlParser.COMMA && typeAt(open - 2) == SqlParser.LITERAL_ROWS;
    boolean isExpected = continuesRows || previous == SqlParser.VALUES || previous == SqlParser.IN;
    List<Term> row = isExpected ? literalsAfter(open) : null;
    if (row == null) {
      return;
    }
    int kept = continuesRows ? open - 2 : open;
    var folded = (CommonToken) all.get(kept);
    folded.setType(previous == SqlParser.IN ? SqlParser.LITERAL_LIST : SqlParser.LITERAL_ROWS);
    folded.setStopIndex(all.getLast().getStopIndex());
    foldedRows.computeIfAbsent(folded, _ -> new ArrayList<>()).add(row);
    all.subList(kept + 1, all.size()).clear();
  }

  private @Nullable List<Term> literalsAfter(int open) {
    var row = new ArrayList<Term>();
    int at = open;
    do {
      boolean isNegated = typeAt(++at) == SqlParser.MINUS;
      at += isNegated ? 1 : 0;
      if (!(isNegated ? Literals.isNumber(typeAt(at)) : Literals.isLiteral(typeAt(at)))) {
        return null;
      }
      row.add(Literals.of(this, all.get(at), isNegated));
    } while (typeAt(++at) == SqlParser.COMMA);
    return typeAt(at) == SqlParser.CLOSE ? List.copyOf(row) : null;
  }

  private int typeAt(int index) {
    return index < 0 ? Token.INVALID_TYPE : all.get(index).getType();
  }

  private void checkCount(int count, int limit, Token token) {
    if (count > limit) {
      throw position(token).refuse("the statement has more than " + limit + " tokens");
    }
  }

  private static boolean isQuoted(Token token) {
    return token.getType() == SqlParser.QUOTED_NAME || token.getType() == SqlParser.QUOTED_STRING;
  }
}
