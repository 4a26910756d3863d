package io.santoku.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.sql.ast.Position;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CodePointBuffer;
import org.antlr.v4.runtime.CodePointCharStream;

/// A statement as UTF-8. Offsets and positions count bytes, as Tarantool's do.
final class StatementText {
  private static final int MAX_BYTES = 16 << 20;
  private static final int NEXT_LINE = 0x85;

  private final byte[] bytes;

  StatementText(String text) {
    this.bytes = text.length() > MAX_BYTES ? new byte[0] : text.getBytes(UTF_8);
    if (Math.max(text.length(), bytes.length) > MAX_BYTES) {
      throw Position.START.refuse("the statement is longer than " + MAX_BYTES + " bytes");
    }
  }

  /// With each byte beyond ASCII turned into a space or an underscore, whichever it acts as. ANTLR
  /// remembers what to do only with ASCII.
  CharStream masked() {
    byte[] masked = bytes.clone();
    for (int at = 0; at < masked.length; at++) {
      if (masked[at] < 0) {
        int end = at + Integer.numberOfLeadingZeros(~masked[at] << 24);
        int character = text(at, end).codePointAt(0);
        boolean isSpace = Character.isSpaceChar(character) || character == NEXT_LINE;
        Arrays.fill(masked, at, end, (byte) (isSpace ? ' ' : '_'));
      }
    }
    return CodePointCharStream.fromBuffer(CodePointBuffer.withBytes(ByteBuffer.wrap(masked)));
  }

  String text(int from, int to) {
    return new String(bytes, from, to - from, UTF_8);
  }

  /// What is between two quotes, with each doubled one made single.
  byte[] unquoted(int openingQuote, int closingQuote) {
    var result = new byte[closingQuote - openingQuote - 1];
    int length = 0;
    int at = openingQuote + 1;
    while (at < closingQuote) {
      result[length++] = bytes[at];
      at += bytes[at] == bytes[openingQuote] ? 2 : 1;
    }
    return length == result.length ? result : Arrays.copyOf(result, length);
  }
}
