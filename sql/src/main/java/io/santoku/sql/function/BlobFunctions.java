package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.engine.tuple.FieldType.VARBINARY;
import static io.santoku.sql.function.BuiltIn.lenient;

import io.santoku.sql.value.DoubleFormat;
import io.santoku.sql.value.Text;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// The functions that make blobs, and those that write a value out.
final class BlobFunctions {
  static final List<BuiltIn> ALL =
      List.of(
          lenient("ZEROBLOB", 1, 1, VARBINARY, BlobFunctions::zeros),
          lenient("RANDOMBLOB", 1, 1, VARBINARY, BlobFunctions::random).nondeterministic(),
          lenient("HEX", 1, 1, STRING, BlobFunctions::hex),
          lenient("QUOTE", 1, 1, STRING, BlobFunctions::quote));

  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final DoubleFormat EXACT = new DoubleFormat(20, false, true);

  private BlobFunctions() {}

  private static byte[] zeros(Call call) {
    return new byte[call.reserve(Math.max(call.integer(0), 0))];
  }

  private static byte @Nullable [] random(Call call) {
    NumberFunctions.refuseBlob(call);
    byte[] bytes = zeros(call);
    ThreadLocalRandom.current().nextBytes(bytes);
    return bytes.length == 0 ? null : bytes;
  }

  private static Text hex(Call call) {
    return Text.of(call.valueOrNull(0) == null ? "" : hexDigits(call));
  }

  /// A literal that has this value.
  private static Object quote(Call call) {
    return switch (call.valueOrNull(0)) {
      case null -> Text.of("NULL");
      case Double floating -> Text.of(exactly(floating));
      case Number number -> number;
      case Boolean _ -> new Text(call.bytes(0));
      case Text _ -> {
        byte[] text = call.bytes(0);
        call.reserve(text.length);
        byte[] quoted = Printf.quoted(text, '\'', true);
        yield call.text(quoted, 0, quoted.length);
      }
      default -> Text.of("X'" + hexDigits(call) + "'");
    };
  }

  private static String hexDigits(Call call) {
    byte[] bytes = call.bytes(0);
    call.reserve(2L * bytes.length);
    return HEX.formatHex(bytes);
  }

  private static String exactly(double value) {
    String shown = DoubleFormat.show(value);
    return !Double.isFinite(value) || Double.parseDouble(shown) == value
        ? shown
        : (value < 0 ? "-" : "") + EXACT.scientific(value);
  }
}
