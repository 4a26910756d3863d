package io.santoku.sql.function;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Arithmetic;
import io.santoku.sql.value.Numbers;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.TypeErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// Adds up a group's numbers: exactly, unless one of them is a double.
final class Sum implements Summable {
  enum Result {
    SUM,
    TOTAL,
    AVERAGE
  }

  private final Result wanted;
  private long count;
  private long integers;

  /// What [#integers] has no room for. Only the whole sum must fit, so the rows' order is no
  /// matter.
  private BigInteger largeIntegers = BigInteger.ZERO;

  private @Nullable BigDecimal decimals;
  private boolean hasDoubles;

  /// Of all the numbers.
  private double approximate;

  Sum(Result wanted) {
    this.wanted = wanted;
  }

  @Override
  public boolean add(@Nullable Object[] arguments, Execution execution) {
    Object value = arguments[0];
    if (value instanceof Long integer) {
      addInteger(integer);
    } else if (value instanceof Double floating) {
      addDouble(floating);
    } else if (value != null) {
      addRarer(value);
    }
    return false;
  }

  @Override
  public @Nullable Object result() {
    if (count == 0 || Double.isNaN(approximate)) {
      return count == 0 && wanted == Result.TOTAL ? 0.0 : null;
    } else if (wanted == Result.TOTAL || hasDoubles) {
      return wanted == Result.AVERAGE ? approximate / count : approximate;
    } else if (decimals != null) {
      Object sum = Arithmetic.add(decimals, new BigDecimal(allIntegers()));
      return wanted == Result.AVERAGE ? Arithmetic.divide(sum, count) : sum;
    } else if (wanted == Result.AVERAGE) {
      return approximate / count;
    }
    Number sum = Numbers.narrow(allIntegers());
    if (sum == null) {
      throw ErrorCode.SQL_EXECUTE.with("integer overflow");
    }
    return sum;
  }

  @Override
  public void writeSummary(MessageWriter out) {
    out.integer(count);
    out.floating(approximate);
    out.bool(hasDoubles);
    out.binary(allIntegers().toByteArray());
    // As text, since it may have more digits than a value can.
    out.string(decimals == null ? "" : decimals.toString());
  }

  @Override
  public void addSummary(MessageReader in) {
    count += in.readInteger();
    approximate += in.readFloating();
    hasDoubles |= in.readBoolean();
    largeIntegers = largeIntegers.add(new BigInteger(in.readPayload()));
    String digits = in.readString();
    if (!digits.isEmpty()) {
      addDecimal(new BigDecimal(digits));
    }
  }

  private void addDecimal(BigDecimal decimal) {
    decimals = decimals == null ? decimal : decimals.add(decimal);
  }

  private void addInteger(long integer) {
    long sum = integers + integer;
    if (((integers ^ sum) & (integer ^ sum)) < 0) {
      largeIntegers = allIntegers();
      sum = integer;
    }
    integers = sum;
    tally((double) integer);
  }

  private void addDouble(double floating) {
    hasDoubles = true;
    tally(floating);
  }

  private void addRarer(Object value) {
    switch (value instanceof Text text ? Numerals.parse(text.bytes()) : value) {
      case Long integer -> addInteger(integer);
      case Double floating -> addDouble(floating);
      case BigInteger large -> {
        largeIntegers = largeIntegers.add(large);
        tally(large.doubleValue());
      }
      case BigDecimal decimal -> {
        addDecimal(decimal);
        tally(decimal.doubleValue());
      }
      case null, default -> throw TypeErrors.cannotConvert(value, "number");
    }
  }

  private void tally(double number) {
    approximate += number;
    count++;
  }

  private BigInteger allIntegers() {
    return largeIntegers.add(BigInteger.valueOf(integers));
  }
}
