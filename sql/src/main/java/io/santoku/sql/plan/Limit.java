package io.santoku.sql.plan;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.expression.Explanation;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.value.Casts;
import org.jspecify.annotations.Nullable;

/// `LIMIT` and `OFFSET`.
///
/// @param isForOneRow for a subquery that is used as a value, which Tarantool limits only with 1
public record Limit(Rows source, Expression count, @Nullable Expression offset, boolean isForOneRow)
    implements Rows {
  @Override
  public boolean forEach(Frame frame, Sink sink) {
    long wanted = countOf(count.evaluate(frame), "LIMIT");
    long skipped = offset == null ? 0 : countOf(offset.evaluate(frame), "OFFSET");
    if (wanted == 0) {
      return true;
    } else if (isForOneRow && wanted != 1) {
      throw ErrorCode.SQL_EXECUTE.with("Expression subquery could be limited only with 1");
    }
    var window = new Window(sink, skipped, wanted);
    source.forFirst(frame, wanted + Math.min(skipped, Long.MAX_VALUE - wanted), window);
    return window.wantsMore;
  }

  @Override
  public void explain(Frame frame, Explanation explanation) {
    source.explain(frame, explanation);
  }

  private static long countOf(@Nullable Object value, String clause) {
    Long count = Casts.toCount(value);
    if (count == null) {
      throw ErrorCode.SQL_EXECUTE.with(
          "Only positive integers are allowed in the " + clause + " clause");
    }
    return count;
  }

  private static final class Window implements Sink {
    private final Sink sink;
    private long toSkip;
    private long toGive;
    private boolean wantsMore = true;

    Window(Sink sink, long toSkip, long toGive) {
      this.sink = sink;
      this.toSkip = toSkip;
      this.toGive = toGive;
    }

    @Override
    public boolean accept(@Nullable Object[] row) {
      if (toSkip > 0) {
        toSkip--;
        return true;
      }
      wantsMore = sink.accept(row);
      return wantsMore && --toGive > 0;
    }
  }
}
