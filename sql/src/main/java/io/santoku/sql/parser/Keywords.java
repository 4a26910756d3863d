package io.santoku.sql.parser;

import io.santoku.sql.grammar.SqlParser;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/// Tells keywords from names.
final class Keywords {
  private static final String RESERVED_WITHOUT_USE =
      """
      ANALYZE ANY ASENSITIVE BLOB CALL CONDITION CONNECT CURRENT CURRENT_DATE CURRENT_TIME \
      CURRENT_TIMESTAMP CURRENT_USER CURSOR DATE DATETIME DECIMAL DECLARE DENSE_RANK DESCRIBE \
      DETERMINISTIC ELSEIF FETCH FLOAT FUNCTION GET GRANT INOUT INSENSITIVE ITERATE LEAVE \
      LOCALTIME LOCALTIMESTAMP LOOP NUMERIC OUT PARTITION PRECISION PROCEDURE RANGE RANK READS \
      REAL REPEAT RESIGNAL RETURN REVOKE ROWS ROW_NUMBER SENSITIVE SIGNAL SPECIFIC SQL SYSTEM USER \
      WHENEVER WHILE\
      """;

  private static final Map<String, Integer> TYPES = types();

  private static final IntervalSet NAMES =
      SqlParser._ATN.nextTokens(SqlParser._ATN.ruleToStartState[SqlParser.RULE_name]);

  /// They are no names, but Tarantool never calls them reserved.
  private static final Set<Integer> NEVER_REPORTED =
      typesOf("AUTOINCREMENT CAST DEFERRABLE LIMIT REGEXP SESSION");

  /// Tarantool calls these reserved wherever they are, and most others only once it has met a name,
  /// an operator, or one of these.
  private static final Set<Integer> ALWAYS_REPORTED =
      typesOf(
          """
          AND BETWEEN BINARY CHARACTER COLLATE COMMIT CREATE END ESCAPE EXISTS EXPLAIN IF IN IS \
          LIKE MATCH NOT OR RELEASE RENAME REPLACE ROLLBACK SAVEPOINT SMALLINT START TABLE TO \
          TRANSACTION WITH\
          """);

  private Keywords() {}

  /// The token type of a word without quotes.
  static int typeOf(String word) {
    return TYPES.getOrDefault(word.toUpperCase(Locale.ROOT), SqlParser.WORD);
  }

  /// Whether a syntax error at a token suggests quoting it.
  static boolean isReportedAsReserved(Token token, List<Token> earlier) {
    int type = token.getType();
    return isReserved(type)
        && !NEVER_REPORTED.contains(type)
        && (ALWAYS_REPORTED.contains(type) || earlier.stream().anyMatch(Keywords::startsReports));
  }

  private static boolean startsReports(Token token) {
    int type = token.getType();
    return isReserved(type)
        ? ALWAYS_REPORTED.contains(type)
        : type != SqlParser.OPEN && !Literals.isLiteral(type);
  }

  private static boolean isReserved(int type) {
    return type >= SqlParser.ABORT && type <= SqlParser.RESERVED && !NAMES.contains(type);
  }

  private static Map<String, Integer> types() {
    var types = new HashMap<String, Integer>();
    for (int type = SqlParser.ABORT; type <= SqlParser.WITH; type++) {
      types.put(SqlParser.VOCABULARY.getSymbolicName(type), type);
    }
    for (String word : RESERVED_WITHOUT_USE.split(" ", -1)) {
      types.put(word, SqlParser.RESERVED);
    }
    return types;
  }

  private static Set<Integer> typesOf(String words) {
    return Set.copyOf(Arrays.stream(words.split(" ", -1)).map(Keywords::typeOf).toList());
  }
}
