package io.santoku.tarantool.app;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;

/// What the modules `clock`, `log`, `digest`, `uuid` and `utf8` need of the JDK.
final class Utilities {
  private static final int MAX_RANDOM_BYTES = 1 << 20;

  private Utilities() {}

  static Map<String, HostFunction> functions() {
    var random = new SecureRandom();
    return Map.of(
        "clock", Utilities::clock,
        "log", Utilities::log,
        "hash", Utilities::hash,
        "crc32c", Utilities::checksum,
        "base64_encode", Utilities::encodeBase64,
        "base64_decode", Utilities::decodeBase64,
        "change_case", Utilities::changeCase,
        "random_bytes", stack -> randomBytes(stack, random));
  }

  /// Gives seconds and nanoseconds.
  private static int clock(LuaStack stack) {
    Instant time =
        switch (stack.unicode(1)) {
          case "realtime" -> Instant.now();
          case "monotonic" -> Instant.ofEpochSecond(0, System.nanoTime());
          default ->
              Instant.ofEpochSecond(
                  0, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        };
    stack.push((double) time.getEpochSecond());
    stack.push(time.getNano());
    return 2;
  }

  private static int log(LuaStack stack) {
    System.getLogger(Application.class.getName())
        .log(Level.valueOf(stack.unicode(1)), stack.unicode(2));
    return 0;
  }

  private static int hash(LuaStack stack) {
    try {
      stack.push(MessageDigest.getInstance(stack.unicode(1)).digest(stack.byteArray(2)));
      return 1;
    } catch (NoSuchAlgorithmException _) {
      throw ErrorCode.UNSUPPORTED.with("This JDK", stack.unicode(1));
    }
  }

  private static int checksum(LuaStack stack) {
    var checksum = new CRC32C();
    checksum.update(stack.byteArray(1));
    stack.push((double) checksum.getValue());
    return 1;
  }

  private static int encodeBase64(LuaStack stack) {
    stack.push(Base64.getEncoder().encode(stack.byteArray(1)));
    return 1;
  }

  private static int decodeBase64(LuaStack stack) {
    try {
      stack.push(Base64.getMimeDecoder().decode(stack.byteArray(1)));
      return 1;
    } catch (IllegalArgumentException _) {
      throw ErrorCode.ILLEGAL_PARAMS.with("the text is not Base64");
    }
  }

  /// To upper case if the second argument is true.
  private static int changeCase(LuaStack stack) {
    String text = stack.unicode(1);
    stack.pushUnicode(
        stack.isTrue(2) ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT));
    return 1;
  }

  private static int randomBytes(LuaStack stack, SecureRandom random) {
    double count = stack.number(1);
    if (!(count >= 0 && count <= MAX_RANDOM_BYTES)) {
      throw ErrorCode.ILLEGAL_PARAMS.with("the count must be from 0 to " + MAX_RANDOM_BYTES);
    }
    byte[] bytes = new byte[(int) count];
    random.nextBytes(bytes);
    stack.push(bytes);
    return 1;
  }
}
