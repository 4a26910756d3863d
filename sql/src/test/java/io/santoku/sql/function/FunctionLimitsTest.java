package io.santoku.sql.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.Position;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.MemoryPool;
import io.santoku.sql.runtime.Route;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.sql.value.Strings;
import io.santoku.sql.value.Text;
import org.junit.jupiter.api.Test;

/// Functions count the work and the memory that long strings cost them.
class FunctionLimitsTest {
  private static final int MEGABYTE = 1 << 20;
  private static final int MAX_CHECKS = 500;

  private record Site(Collation collation, Position position) implements CallSite {
    @Override
    public FieldType declaredTypeOf(int argument) {
      return FieldType.SCALAR;
    }
  }

  private static final class ImpatientRoute implements Route {
    private int checks;

    @Override
    public SqlSession session() {
      throw new UnsupportedOperationException();
    }

    @Override
    public int accept(Object[] row) {
      return 0;
    }

    @Override
    public void onProgress() {
      if (++checks > MAX_CHECKS) {
        throw new IllegalStateException("too much work");
      }
    }
  }

  private final Site site = new Site(Collation.NONE, new Position(1, 1));
  private final Execution execution =
      new Execution(
          null, new ImpatientRoute(), new Object[0], new Limits(0, 4 * MEGABYTE), new MemoryPool());

  @Test
  void manyWildcardsCostLittle() {
    assertThat(call("LIKE", Text.of("%a".repeat(500) + "b"), letters(1000, ""))).isEqualTo(false);
  }

  @Test
  void aLikeThatIsQuadraticCanBeStopped() {
    assertIsStopped("LIKE", Text.of("%" + letters(20_000, "b")), letters(MEGABYTE, ""));
  }

  @Test
  void aSearchThatIsQuadraticCanBeStopped() {
    assertIsStopped("POSITION", letters(20_000, "b"), letters(MEGABYTE, ""));
  }

  @Test
  void aReplacementThatIsQuadraticCanBeStopped() {
    assertIsStopped("REPLACE", letters(MEGABYTE, ""), letters(20_000, "b"), Text.of(""));
  }

  @Test
  void aTrimThatIsQuadraticCanBeStopped() {
    assertIsStopped("TRIM", Text.of("BOTH"), letters(20_000, "b"), Text.of("b".repeat(MEGABYTE)));
  }

  @Test
  void aResultThatIsTooLongIsRefused() {
    String tooBig = "string or blob too big";
    assertThatThrownBy(() -> call("ZEROBLOB", Strings.MAX_BYTES + 1L)).hasMessageContaining(tooBig);
    assertThatThrownBy(() -> call("PRINTF", Text.of("%2000000000d"))).hasMessageContaining(tooBig);
    assertThatThrownBy(() -> call("PRINTF", Text.of("%.2000000000c"))).hasMessageContaining(tooBig);
    assertThatThrownBy(
            () -> call("REPLACE", letters(100_000, ""), letters(1, ""), letters(100_000, "")))
        .hasMessageContaining(tooBig);
  }

  @Test
  void onlyACallsLatestResultCountsAsMemory() {
    for (int row = 0; row < 10; row++) {
      assertThat((byte[]) call("ZEROBLOB", (long) MEGABYTE)).hasSize(MEGABYTE);
    }
    assertThatThrownBy(() -> call("ZEROBLOB", 5L * MEGABYTE))
        .hasMessageContaining("sql-memory-limit");
  }

  @Test
  void whatAGroupConcatenatesCountsAsMemory() {
    Accumulator group = ((BuiltIn.Aggregate) BuiltIns.find("GROUP_CONCAT", 1).body()).start(site);
    Object[] row = {letters(3 * MEGABYTE / 2, "")};
    group.add(row, execution);
    assertThatThrownBy(() -> group.add(row, execution)).hasMessageContaining("sql-memory-limit");
  }

  private void assertIsStopped(String name, Object... arguments) {
    assertThatThrownBy(() -> call(name, arguments)).hasMessage("too much work");
  }

  private Object call(String name, Object... arguments) {
    var body = (BuiltIn.Scalar) BuiltIns.find(name, arguments.length).body();
    return body.apply(arguments, site, execution);
  }

  private static Text letters(int count, String end) {
    return Text.of("a".repeat(count) + end);
  }
}
