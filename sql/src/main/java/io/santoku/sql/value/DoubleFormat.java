package io.santoku.sql.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/// Writes the magnitude of a finite double in the notations of `printf`. A half rounds up.
///
/// @param keepsZeros the flag `#`: a point is always written, and `%g` keeps its trailing zeros
/// @param isTerse the flag `!`: trailing zeros go, but for one after the point
public record DoubleFormat(int precision, boolean keepsZeros, boolean isTerse) {
  private static final DoubleFormat DEFAULT = new DoubleFormat(15, false, true);
  private static final int MIN_PLAIN_EXPONENT = -4;

  /// Digits beyond these are written as zeros.
  private static final MathContext SHOWN = new MathContext(16, RoundingMode.DOWN);

  private static final MathContext SHOWN_IF_TERSE = new MathContext(26, RoundingMode.DOWN);

  /// As `CAST` writes any double.
  public static String show(double value) {
    if (Double.isNaN(value)) {
      return "NaN";
    }
    return (value < 0 ? "-" : "") + (Double.isInfinite(value) ? "Inf" : DEFAULT.general(value));
  }

  /// `%f`
  public String fixed(double value) {
    return plain(magnitude(value).setScale(precision, RoundingMode.HALF_UP), precision, isTerse);
  }

  /// `%e`
  public String scientific(double value) {
    return withExponent(rounded(value, precision + 1), precision, isTerse);
  }

  /// `%g`
  public String general(double value) {
    int digits = Math.max(precision, 1);
    BigDecimal rounded = rounded(value, digits);
    int exponent = exponentOf(rounded);
    return exponent < MIN_PLAIN_EXPONENT || exponent >= digits
        ? withExponent(rounded, digits - 1, !keepsZeros)
        : plain(rounded, digits - 1 - exponent, !keepsZeros);
  }

  private String withExponent(BigDecimal rounded, int places, boolean dropsZeros) {
    int exponent = exponentOf(rounded);
    return plain(rounded.scaleByPowerOfTen(-exponent), places, dropsZeros)
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  private String plain(BigDecimal rounded, int places, boolean dropsZeros) {
    BigDecimal shown = rounded.round(isTerse ? SHOWN_IF_TERSE : SHOWN).stripTrailingZeros();
    int scale = dropsZeros ? Math.max(shown.scale(), isTerse ? 1 : 0) : places;
    return shown.setScale(scale, RoundingMode.DOWN).toPlainString()
        + (scale == 0 && keepsZeros ? "." : "");
  }

  private static BigDecimal rounded(double value, int digits) {
    return magnitude(value).round(new MathContext(digits, RoundingMode.HALF_UP));
  }

  private static BigDecimal magnitude(double value) {
    return new BigDecimal(Math.abs(value));
  }

  private static int exponentOf(BigDecimal number) {
    return number.precision() - number.scale() - 1;
  }
}
