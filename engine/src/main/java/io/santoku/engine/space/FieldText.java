package io.santoku.engine.space;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/// Converts between the text of a hash's field and the value of a column. docs/tables-over-keys.md
/// has the forms.
final class FieldText {
  /// Of any number that Redis prints, and some to spare.
  private static final int MAX_NUMBER_BYTES = 5 << 10;

  private static final int MAX_INTEGER_DIGITS = 20;
  private static final int DIGITS_THAT_FIT_A_LONG = 18;
  private static final int MAX_DECIMAL_DIGITS = 38;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d{1,4})?+");
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private FieldText() {}

  /// Whether text alone tells a value of this type.
  static boolean supports(FieldType type) {
    return switch (type) {
      case ANY, SCALAR, ARRAY, MAP -> false;
      default -> true;
    };
  }

  /// Appends the value that the text stands for. Returns false if it is none of this type.
  static boolean parse(byte[] text, FieldType type, MessageWriter value) {
    switch (type) {
      case STRING -> value.string(text);
      case VARBINARY -> value.binary(text);
      default -> {
        return text.length <= MAX_NUMBER_BYTES
            && parseWord(new String(text, ISO_8859_1), type, value);
      }
    }
    return true;
  }

  /// Reads a value of a supported type.
  static byte[] print(MessageReader value) {
    return switch (value.type()) {
      case STRING, BINARY -> value.readPayload();
      default -> printWord(value).getBytes(ISO_8859_1);
    };
  }

  private static boolean parseWord(String text, FieldType type, MessageWriter value) {
    return switch (type) {
      case INTEGER -> parseInteger(text, value);
      case UNSIGNED -> !text.startsWith("-") && parseInteger(text, value);
      case NUMBER -> parseInteger(text, value) || parseDouble(text, value);
      case DOUBLE -> parseDouble(text, value);
      case DECIMAL -> parseDecimal(text, value);
      case BOOLEAN -> parseBoolean(text, value);
      case UUID -> parseUuid(text, value);
      default -> false;
    };
  }

  /// Only the one form in which it would be printed, so that no two keys have one primary key.
  private static boolean parseInteger(String text, MessageWriter value) {
    int first = text.startsWith("-") ? 1 : 0;
    int digits = text.length() - first;
    if (digits == 0
        || digits > MAX_INTEGER_DIGITS
        || (text.charAt(first) == '0' && text.length() > 1)) {
      return false;
    }
    for (int i = first; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    if (digits <= DIGITS_THAT_FIT_A_LONG) {
      value.integer(Long.parseLong(text));
      return true;
    }
    var large = new BigInteger(text);
    if (large.bitLength() > Long.SIZE - first) {
      return false;
    } else if (first == 0) {
      value.unsigned(large.longValue());
    } else {
      value.integer(large.longValue());
    }
    return true;
  }

  private static boolean parseDouble(String text, MessageWriter value) {
    if (text.equals("inf") || text.equals("-inf")) {
      value.floating(text.equals("inf") ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
      return true;
    }
    double number = NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    value.floating(number);
    return Double.isFinite(number);
  }

  private static boolean parseDecimal(String text, MessageWriter value) {
    if (!NUMBER.matcher(text).matches()) {
      return false;
    }
    var number = new BigDecimal(text);
    if (Math.max(number.precision(), number.scale()) + Math.max(-number.scale(), 0)
        > MAX_DECIMAL_DIGITS) {
      return false;
    }
    value.decimal(number);
    return true;
  }

  private static boolean parseBoolean(String text, MessageWriter value) {
    switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> value.bool(true);
      case "false", "0" -> value.bool(false);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static boolean parseUuid(String text, MessageWriter value) {
    boolean matches = UUID_FORM.matcher(text).matches();
    if (matches) {
      value.uuid(UUID.fromString(text));
    }
    return matches;
  }

  private static String printWord(MessageReader value) {
    return switch (value.type()) {
      case UNSIGNED -> Long.toUnsignedString(value.readInteger());
      case NEGATIVE -> Long.toString(value.readInteger());
      case BOOLEAN -> Boolean.toString(value.readBoolean());
      case FLOAT, DOUBLE ->
          Double.toString(value.readFloating()).replace("Infinity", "inf").replace('E', 'e');
      case DECIMAL -> value.readDecimal().toPlainString();
      case UUID -> value.readUuid().toString();
      default -> throw new IllegalArgumentException("no text for " + value.type());
    };
  }
}
