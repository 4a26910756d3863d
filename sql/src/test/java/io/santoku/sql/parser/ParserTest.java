package io.santoku.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.tuple.BoxException;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Constraint;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Term;
import io.santoku.sql.value.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
  private static final Parser PARSER = new Parser();

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          a OR b AND NOT c = d => a OR (b AND (NOT (c = d)))
          a - b - c * d || e => (a - b) - (c * (d || e))
          a = b < c | d + e => a = (b < (c | (d + e)))
          a = NOT b AND c => (a = (NOT b)) AND c
          -a COLLATE x || b => ((-a) COLLATE x) || b
          a BETWEEN b = c AND d = e AND f => ((a BETWEEN (b = c) AND d) = e) AND f
          a NOT BETWEEN b AND c => NOT (a BETWEEN b AND c)
          a + b IS NOT NULL => NOT ((a + b) IS NULL)
          a NOT LIKE b || c ESCAPE d = e => (NOT "LIKE"(b || c, a, d)) = e
          a NOT IN (1, -2, 'c') => NOT (a IN ((1), -2, 'c'))
          a == b != c => (a = b) <> c
          TRIM(a) => "TRIM"('BOTH', ' ', a)
          trim(leading a from b) => "TRIM"('LEADING', a, b)
          straße.key /* c */ -- d => "STRASSE"."KEY"
          """)
  void twoWaysToWriteATermMakeOneTree(String plain, String explicit) {
    assertThat(PARSER.parseTerm(plain)).isEqualTo(PARSER.parseTerm(explicit));
  }

  @Test
  void literalsKeepTheirWholeRange() {
    assertThat(
            Stream.of("-9223372036854775808", "18446744073709551615", "0x1F", ".5e1", "'é''s'")
                .map(text -> ((Term.Literal) PARSER.parseTerm(text)).value()))
        .containsExactly(
            Long.MIN_VALUE, new BigInteger("18446744073709551615"), 31L, 5.0, Text.of("é's"));
  }

  @Test
  void aNamedParameterKeepsItsNumber() {
    assertThat(PARSER.parse("SELECT :a, ?, $4, :a, @b").parameters())
        .containsExactly(":a", "?", "?", "$4", "@b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          ; => Failed to execute an empty SQL statement
          select 1 + => Syntax error at line 1 near '+'
          select 1;; => Syntax error at line 1 near ';'
          select 1 not 2 => Syntax error at line 1 near '2'
          select 1 between 2 or 3 => At line 1 at or near position 20: keyword 'or' is reserved
          select cast(1 as float) => Syntax error at line 1 near 'float'
          select é, ?, 1 from => At line 1 at or near position 21: keyword 'from' is reserved
          select 1a => At line 1 at or near position 8: unrecognized token '1a'
          select 'abc => At line 1 at or near position 8: unrecognized token ''abc'
          select x'1' => At line 1 at or near position 8: unrecognized token 'x'1''
          select -9223372036854775809 => Integer literal -9223372036854775809 exceeds
          values (0x1ffffffffffffffff) => Hex literal 0x1ffffffffffffffff length 17 exceeds
          select $0 => Index of binding slots must start from 1
          select * from t on a=b => Syntax error at line 1 at or near position 23: a JOIN clause
          select * from t right join u => Tarantool does not support RIGHT and FULL OUTER JOINs
          select * from t left inner join u => unknown or unsupported join type: left inner
          select 1 limit 1 union all select 2 => LIMIT clause should come after UNION ALL not before
          values (1), (2, 3) => all VALUES must have the same number of terms
          explain select 1 => At line 1 at or near position 1: there is no bytecode
          create view v as select ? => Failed to create space 'V': parameters are not allowed
          """)
  void refusesInTarantoolsWords(String sql, String error) {
    assertThatThrownBy(() -> PARSER.parse(sql))
        .isInstanceOf(BoxException.class)
        .hasMessageStartingWith(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          ( => )
          abs( => )
          NOT => IS NULL
          1 OR => /**/
          (SELECT => )
          * FROM (SELECT => )
          CASE WHEN => THEN 1 END
          1 IN (WITH w AS (SELECT => ) SELECT 1)
          """)
  void deepNestingIsRefusedBeforeASmallStackOverflows(String opening, String closing) {
    String sql = "SELECT " + (opening + " ").repeat(20_000) + "1 " + (closing + " ").repeat(20_000);
    var parse = new FutureTask<>(() -> PARSER.parse(sql));
    new Thread(null, parse, "parser", 256 << 10).start();
    assertThatThrownBy(parse::get)
        .cause()
        .isInstanceOf(BoxException.class)
        .hasMessageStartingWith("At line 1 at or near position");
  }

  @Test
  void rowsOfLiteralsCountAsOneToken() {
    String sql = "INSERT INTO t VALUES " + "(1, -2.5, 'c'), ".repeat(100_000) + "(1, 2 + 3, ?)";
    Query query = ((Change.Insert) PARSER.parse(sql).statement()).rows();
    List<List<Term>> rows = ((Select.Values) query.selects().getFirst()).rows();

    assertThat(rows).hasSize(100_001);
    assertThat(rows.get(99_999)).isEqualTo(((Term.Row) PARSER.parseTerm("(1, -2.5, 'c')")).terms());
    assertThat(rows.getLast().getLast()).isEqualTo(new Term.Parameter(0));
    assertThatThrownBy(() -> PARSER.parse(sql.replace("'c'", "c")))
        .hasMessageContaining("more than 500000 tokens");
  }

  @Test
  void aViewKnowsItsTablesButNotThoseOfWith() {
    String sql =
        "CREATE VIEW v AS WITH w AS (SELECT * FROM a) SELECT (SELECT 1 FROM b) FROM w WHERE 1 IN c";
    var view = (Definition.CreateView) PARSER.parse(sql + " ;").statement();

    assertThat(view.tables()).containsExactlyInAnyOrder("A", "B", "C");
    assertThat(view.text()).isEqualTo(sql);
  }

  @Test
  void aColumnsConstraintsBecomeTheTables() {
    var table =
        (Definition.CreateTable)
            PARSER
                .parse(
                    """
                    CREATE TABLE keys (Database INT CHECK (database >  0 -- why
                      OR FALSE) REFERENCES p ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED NOT NULL)
                    OVER KEYS 'k:*' DATABASE 2\
                    """)
                .statement();

    assertThat(table.columns().getFirst().spelling()).isEqualTo("Database");
    assertThat(table.overKeys()).isEqualTo(new Definition.CreateTable.OverKeys("k:*", 2));
    assertThat(table.constraints())
        .containsExactly(
            new Constraint.Check(null, "database > 0 OR FALSE"),
            new Constraint.Reference(
                null,
                List.of("DATABASE"),
                "P",
                List.of(),
                "simple",
                ForeignKey.Action.SET_NULL,
                ForeignKey.Action.NO_ACTION,
                true));
  }

  @Test
  void garbledStatementsAreRefusedCleanlyAndTeachItOnlySoMuch() {
    List<String> words =
        List.of(
            """
            WITH w ( a ) AS ( VALUES ( 1 , - 2 ) , ( ? , x'00' ) ) SELECT DISTINCT t . * , \
            CASE a WHEN 1 THEN f ( * ) ELSE TRIM ( BOTH FROM b ) END c FROM ( t LEFT JOIN u USING ( a ) ) \
            , ( SELECT 1 ) v WHERE a NOT BETWEEN 1 AND ( 2 ) OR b IN ( 1 , 2 ) AND c LIKE 'x' ESCAPE d \
            GROUP BY 1 HAVING EXISTS ( SELECT 1 ) UNION ALL SELECT 1 ORDER BY 1 DESC LIMIT 1 OFFSET 2\
            """
                .split(" ", -1));
    var parser = new Parser();
    var random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 5000; round++) {
      var garbled = new ArrayList<>(words);
      garbled.set(random.nextInt(words.size()), words.get(random.nextInt(words.size())));
      garbled.add(random.nextInt(words.size()), round % 2 == 0 ? "" : garbled.get(round % 99));
      try {
        parser.parse(String.join(" ", garbled));
      } catch (BoxException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(2500, 4990);
    assertThat(parser.cachedStates()).isLessThan(500);
  }
}
