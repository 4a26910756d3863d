package io.santoku.memcached.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Replies;
import io.santoku.memcached.request.Report;
import io.santoku.memcached.request.Request;
import io.santoku.network.ReplyBuffer;
import io.santoku.network.text.Digits;
import java.util.Map;

/// Answers the classic text commands. `noreply` silences even errors, which the client would take
/// for the answer to its next request.
public final class TextReplies implements Replies {
  public static final TextReplies INSTANCE = new TextReplies();

  /// More than the first line of any answer, with its key, numbers and meta flags.
  static final int MAX_LINE_BYTES = 512;

  private static final Phrase VALUE = Phrase.of("VALUE ");
  private static final Phrase END = Phrase.of("END\r\n");
  private static final Phrase STORED = Phrase.of("STORED\r\n");
  private static final Phrase NOT_STORED = Phrase.of("NOT_STORED\r\n");
  private static final Phrase EXISTS = Phrase.of("EXISTS\r\n");
  private static final Phrase NOT_FOUND = Phrase.of("NOT_FOUND\r\n");
  private static final Phrase DELETED = Phrase.of("DELETED\r\n");
  private static final Phrase TOUCHED = Phrase.of("TOUCHED\r\n");
  private static final Phrase OK = Phrase.of("OK\r\n");
  private static final Phrase NO_OP = Phrase.of("MN\r\n");

  private TextReplies() {}

  @Override
  public void answer(Request request, Outcome outcome, Item item, ReplyBuffer out) {
    if (request.operation == Operation.GET) {
      if (outcome == Outcome.DONE) {
        writeItem(request, item, out);
      }
      if (request.moreKeys == null) {
        END.writeTo(out);
      }
    } else if (!request.has(Option.QUIET)) {
      switch (outcome) {
        case DONE -> acknowledge(request.operation, item, out);
        case MISSING -> NOT_FOUND.writeTo(out);
        case NOT_STORED -> NOT_STORED.writeTo(out);
        case CHANGED -> EXISTS.writeTo(out);
      }
    }
  }

  @Override
  public void fail(Request request, Failure failure, ReplyBuffer out) {
    if (!request.has(Option.QUIET) && !failure.line().isEmpty()) {
      writeLine(failure.line(), out);
    }
  }

  @Override
  public void report(Request request, Report report, ReplyBuffer out) {
    switch (report) {
      case Report.Acknowledgement(String word) -> writeLine(word, out);
      case Report.Listing(String lines) -> writeLine(lines + "END", out);
      case Report.Figures(Map<String, Object> byName) -> {
        byName.forEach((name, value) -> writeLine("STAT " + name + " " + value, out));
        END.writeTo(out);
      }
    }
  }

  static void writeLine(String line, ReplyBuffer out) {
    out.write((line + "\r\n").getBytes(ISO_8859_1));
  }

  static void writeBlock(Slice value, ReplyBuffer out) {
    int length = value.length();
    if (length <= ReplyBuffer.MAX_RESERVED_BYTES - Phrase.ROOM) {
      long at = out.reserve(length + Phrase.ROOM);
      Memory.copy(value.address(), at, length);
      out.advanceTo(Phrase.CRLF.writeAt(at + length));
    } else {
      out.write(value.address(), length);
      Phrase.CRLF.writeTo(out);
    }
  }

  private static void acknowledge(Operation operation, Item item, ReplyBuffer out) {
    switch (operation) {
      case SET, ADD, REPLACE, APPEND, PREPEND, LOG_IN -> STORED.writeTo(out);
      case INCREMENT, DECREMENT -> writeBlock(item.value, out);
      case DELETE -> DELETED.writeTo(out);
      case TOUCH -> TOUCHED.writeTo(out);
      case FLUSH, VERBOSITY -> OK.writeTo(out);
      case END_OF_KEYS -> END.writeTo(out);
      case LIST_ITEMS -> writeLine(item.listing + "END", out);
      case NO_OP -> NO_OP.writeTo(out);
      case VERSION -> writeLine("VERSION " + MEMCACHED_VERSION, out);
      default -> {}
    }
  }

  private static void writeItem(Request request, Item item, ReplyBuffer out) {
    long at = VALUE.writeAt(out.reserve(MAX_LINE_BYTES));
    Memory.copy(request.key.address(), at, request.key.length());
    at = writeNumber(at + request.key.length(), Integer.toUnsignedLong(item.clientFlags));
    at = writeNumber(at, item.value.length());
    if (request.has(Option.WANTS_VERSION)) {
      at = writeNumber(at, item.version);
    }
    out.advanceTo(Phrase.CRLF.writeAt(at));
    writeBlock(item.value, out);
  }

  private static long writeNumber(long at, long number) {
    Memory.putByte(at, ' ');
    return Digits.writeUnsigned(at + 1, number);
  }
}
