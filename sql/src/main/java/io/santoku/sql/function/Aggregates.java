package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.INTEGER;
import static io.santoku.engine.tuple.FieldType.NUMBER;
import static io.santoku.engine.tuple.FieldType.SCALAR;
import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.aggregate;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Strings;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions of a group of rows. Each passes over nulls.
final class Aggregates {
  static final List<BuiltIn> ALL =
      List.of(
          aggregate("COUNT", 0, 1, INTEGER, _ -> new Count()),
          aggregate("SUM", 1, 1, NUMBER, _ -> new Sum(Sum.Result.SUM)),
          aggregate("TOTAL", 1, 1, NUMBER, _ -> new Sum(Sum.Result.TOTAL)),
          aggregate("AVG", 1, 1, NUMBER, _ -> new Sum(Sum.Result.AVERAGE)),
          aggregate("MIN", 1, 1, SCALAR, site -> new Extreme(site, -1)).collated(),
          aggregate("MAX", 1, 1, SCALAR, site -> new Extreme(site, 1)).collated(),
          aggregate("GROUP_CONCAT", 1, 2, STRING, Concatenation::new));

  private Aggregates() {}

  private static final class Count implements Summable {
    private long rows;

    @Override
    public boolean add(@Nullable Object[] arguments, Execution execution) {
      if (arguments.length == 0 || arguments[0] != null) {
        rows++;
      }
      return false;
    }

    @Override
    public Object result() {
      return rows;
    }

    @Override
    public void writeSummary(MessageWriter out) {
      out.integer(rows);
    }

    @Override
    public void addSummary(MessageReader in) {
      rows += in.readInteger();
    }
  }

  private static final class Extreme implements Accumulator {
    private final CallSite site;
    private final int sign;
    private @Nullable Object best;

    Extreme(CallSite site, int sign) {
      this.site = site;
      this.sign = sign;
    }

    @Override
    public boolean add(@Nullable Object[] arguments, Execution execution) {
      Object value = arguments[0];
      if (value == null
          || (best != null && sign * Values.order(value, best, site.collation()) <= 0)) {
        return false;
      }
      execution.hold(Values.footprint(value) - Values.footprint(best), site.position());
      best = value;
      return true;
    }

    @Override
    public @Nullable Object result() {
      return best;
    }

    @Override
    public long heldBytes() {
      return Values.footprint(best);
    }
  }

  private static final class Concatenation implements Accumulator {
    private static final Text COMMA = Text.of(",");

    private final CallSite site;
    private @Nullable ByteBuilder text;

    Concatenation(CallSite site) {
      this.site = site;
    }

    @Override
    public boolean add(@Nullable Object[] arguments, Execution execution) {
      Object value = arguments[0];
      if (value == null) {
        return false;
      }
      Object separator = arguments.length > 1 ? arguments[1] : COMMA;
      if (text == null) {
        text = new ByteBuilder();
      } else if (separator != null) {
        append(text, separator, execution);
      }
      append(text, value, execution);
      return false;
    }

    @Override
    public @Nullable Object result() {
      return text == null ? null : new Text(text.toByteArray());
    }

    @Override
    public long heldBytes() {
      return text == null ? 0 : 2L * text.length();
    }

    private void append(ByteBuilder builder, Object value, Execution execution) {
      byte[] bytes = Strings.bytesOf(value);
      Strings.checkLength((long) builder.length() + bytes.length);
      // The builder doubles as it grows.
      execution.hold(2L * bytes.length, site.position());
      builder.append(bytes);
    }
  }
}
