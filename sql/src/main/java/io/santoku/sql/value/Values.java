package io.santoku.sql.value;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What holds for any value.
///
/// A value is null, a `Long`, a `BigInteger` from 2^63 to 2^64 - 1, a `Double`, a `BigDecimal`, a
/// `Boolean`, a [Text], a `byte[]` or an [Opaque]. No operator makes a NaN, but a space may hold
/// one: as in an index, it is the lowest number.
@SuppressWarnings("IfChainToSwitch") // A chain of tests inlines, and a switch on types does not.
public final class Values {
  /// Two values of one family other than [#OTHER] always compare by [Values#order].
  public enum Family {
    BOOLEAN,
    NUMBER,
    STRING,
    BINARY,
    OTHER
  }

  private static final Object NULL_KEY = new Object();
  private static final int BOX_BYTES = 16;
  private static final int ARRAY_HEADER_BYTES = 16;
  private static final int BIG_NUMBER_BYTES = 96;

  private Values() {}

  public static @Nullable Object read(MessageReader reader) {
    MessageType type = reader.type();
    if (type == MessageType.UNSIGNED) {
      return Numbers.unsigned(reader.readInteger());
    } else if (type == MessageType.STRING) {
      return new Text(reader.readPayload());
    }
    return readRarer(reader, type);
  }

  public static void write(MessageWriter writer, @Nullable Object value) {
    if (value instanceof Long number) {
      writer.integer(number);
    } else if (value instanceof Text text) {
      writer.string(text.bytes());
    } else if (value instanceof Opaque opaque) {
      writer.append(opaque.encoded());
    } else {
      Messages.write(writer, value);
    }
  }

  /// The total order of `ORDER BY`, which is also that of an index: null, then each [Family].
  public static int order(@Nullable Object left, @Nullable Object right, Collation collation) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    } else if (left instanceof Text a && right instanceof Text b) {
      return collation.usesIcu() ? orderByIcu(a, b, collation) : a.compareTo(b);
    } else if (left instanceof Double a && right instanceof Double b) {
      return Numbers.compare(a.doubleValue(), b.doubleValue());
    }
    return orderRarer(left, right);
  }

  /// Two keys are equal just when neither value is [ordered][#order] before the other.
  public static Object groupingKey(@Nullable Object value, Collation collation) {
    if (value instanceof Long || (value instanceof Text && !collation.usesIcu())) {
      return value;
    }
    return rarerGroupingKey(value, collation);
  }

  /// About how many bytes of the heap it takes, besides the reference to it.
  public static long footprint(@Nullable Object value) {
    if (value instanceof Long || value instanceof Double) {
      return BOX_BYTES;
    } else if (value instanceof Text text) {
      return BOX_BYTES + footprintOf(text.bytes());
    } else if (value instanceof byte[] bytes) {
      return footprintOf(bytes);
    } else if (value instanceof Opaque opaque) {
      return BOX_BYTES + footprintOf(opaque.encoded());
    }
    return value instanceof Number ? BIG_NUMBER_BYTES : 0;
  }

  /// As a condition, which null does not meet.
  public static boolean isTrue(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth;
    } else if (value == null) {
      return false;
    }
    throw TypeErrors.cannotConvert(value, "boolean");
  }

  /// As an operand of `AND`, `OR` or `NOT`.
  public static @Nullable Boolean truth(@Nullable Object value) {
    if (value == null || value instanceof Boolean) {
      return (Boolean) value;
    }
    throw TypeErrors.cannotConvert(value, "boolean");
  }

  /// The type that it has as a literal.
  public static FieldType typeOf(@Nullable Object value) {
    return switch (value) {
      case null -> FieldType.SCALAR;
      case Double _ -> FieldType.DOUBLE;
      case BigDecimal _ -> FieldType.DECIMAL;
      case Number _ -> FieldType.INTEGER;
      case Text _ -> FieldType.STRING;
      case Boolean _ -> FieldType.BOOLEAN;
      case Opaque opaque -> opaque.type();
      default -> FieldType.VARBINARY;
    };
  }

  public static Family familyOf(Object value) {
    if (value instanceof Number) {
      return Family.NUMBER;
    } else if (value instanceof Text) {
      return Family.STRING;
    } else if (value instanceof Boolean) {
      return Family.BOOLEAN;
    }
    return value instanceof byte[] ? Family.BINARY : Family.OTHER;
  }

  private static @Nullable Object readRarer(MessageReader reader, MessageType type) {
    return switch (type) {
      case NIL -> {
        reader.skip();
        yield null;
      }
      case BOOLEAN -> reader.readBoolean();
      case NEGATIVE -> reader.readInteger();
      case FLOAT, DOUBLE -> reader.readFloating();
      case DECIMAL -> reader.readDecimal();
      case BINARY -> reader.readPayload();
      default -> new Opaque(reader.readEncoded());
    };
  }

  private static int orderByIcu(Text left, Text right, Collation collation) {
    return left.equals(right) ? 0 : sortKey(left, collation).compareTo(sortKey(right, collation));
  }

  private static int orderRarer(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    Family family = familyOf(left);
    if (family != familyOf(right)) {
      return family.compareTo(familyOf(right));
    }
    return switch (family) {
      case BOOLEAN -> ((Boolean) left).compareTo((Boolean) right);
      case NUMBER -> Numbers.compare((Number) left, (Number) right);
      case BINARY -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
      default -> ((Opaque) left).compareTo((Opaque) right);
    };
  }

  private static Object rarerGroupingKey(@Nullable Object value, Collation collation) {
    return switch (value) {
      case null -> NULL_KEY;
      case Number number -> Numbers.canonical(number);
      case Text text -> sortKey(text, collation);
      case byte[] bytes -> new Opaque(Messages.encode(bytes));
      default -> value;
    };
  }

  private static Text sortKey(Text text, Collation collation) {
    return new Text(collation.sortKey().apply(text.bytes()));
  }

  private static long footprintOf(byte[] bytes) {
    return ARRAY_HEADER_BYTES + (bytes.length + 7L & -Long.BYTES);
  }
}
