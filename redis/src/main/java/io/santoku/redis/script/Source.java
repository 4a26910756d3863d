package io.santoku.redis.script;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/// A copy of a script's or library's text, off-heap.
final class Source implements AutoCloseable {
  private static final Pattern TAIL_CALL =
      Pattern.compile("\\breturn\\s+(?:redis\\.call|server\\.call|rcall)\\s*\\(");

  private final GrowableBuffer bytes;

  Source(Allocator allocator, Slice text) {
    bytes = new GrowableBuffer(allocator);
    bytes.append(text.address(), text.length());
  }

  static String sha1(Slice text) {
    try {
      var digest = MessageDigest.getInstance("SHA-1");
      if (text.length() > 0) {
        digest.update(Memory.asByteBuffer(text.address(), text.length()));
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-1", e);
    }
  }

  Slice text() {
    return new Slice().wrap(bytes.address(), bytes.length());
  }

  int length() {
    return bytes.length();
  }

  boolean is(long address, int length) {
    return length == bytes.length() && Memory.equal(address, bytes.address(), length);
  }

  /// Without its shebang, but with the same line numbers.
  Slice code() {
    int skipped = Shebang.length(bytes.address(), bytes.length());
    return new Slice().wrap(bytes.address() + skipped, bytes.length() - skipped);
  }

  /// Where an error probably came from that left no frame of the script: LuaJIT reuses the caller's
  /// for `return f()`.
  int lineOfTailCall() {
    String text = text().toString();
    var call = TAIL_CALL.matcher(text);
    int offset = call.find() ? call.start() : Math.max(text.lastIndexOf("return"), 0);
    return 1 + (int) text.chars().limit(offset).filter(character -> character == '\n').count();
  }

  @Override
  public void close() {
    bytes.close();
  }
}
