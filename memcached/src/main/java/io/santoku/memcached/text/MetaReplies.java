package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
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

/// Answers the meta commands. `q` silences only the usual answer: a miss of `mg`, and the success
/// of the others, unless `ma` has created its counter.
final class MetaReplies implements Replies {
  static final MetaReplies INSTANCE = new MetaReplies();

  private static final Phrase VALUE = Phrase.of("VA ");
  private static final Phrase DONE = Phrase.of("HD");
  private static final Phrase MISS = Phrase.of("EN");
  private static final Phrase NOT_FOUND = Phrase.of("NF");
  private static final Phrase NOT_STORED = Phrase.of("NS");
  private static final Phrase EXISTS = Phrase.of("EX");
  private static final Phrase NEVER_EXPIRES = Phrase.of(" t-1");

  private MetaReplies() {}

  @Override
  public void answer(Request request, Outcome outcome, Item item, ReplyBuffer out) {
    boolean isGet = request.operation == Operation.GET;
    boolean isDone = outcome == Outcome.DONE;
    if (request.has(Option.QUIET) && isUsual(request.operation, isDone, item)) {
      return;
    }
    if (isDone && request.operation == Operation.INSPECT) {
      describe(request, item, out);
      return;
    }
    boolean hasValue = isDone && request.has(Option.WANTS_VALUE);
    long at = out.reserve(TextReplies.MAX_LINE_BYTES);
    at =
        hasValue
            ? Digits.writeUnsigned(VALUE.writeAt(at), item.value.length())
            : codeOf(request.operation, outcome).writeAt(at);
    if (request.has(Option.RETURNS_FLAGS)) {
      at = writeFlags(at, request, isDone, item);
    }
    if (isGet && isDone) {
      at = item.wasWonByAnother ? writeLetter(at, 'Z') : at;
      at = item.isStale ? writeLetter(at, 'X') : at;
      at = item.isWon ? writeLetter(at, 'W') : at;
    }
    out.advanceTo(Phrase.CRLF.writeAt(at));
    if (hasValue) {
      TextReplies.writeBlock(item.value, out);
    }
  }

  @Override
  public void fail(Request request, Failure failure, ReplyBuffer out) {
    TextReplies.writeLine(failure.line(), out);
  }

  @Override
  public void report(Request request, Report report, ReplyBuffer out) {
    TextReplies.INSTANCE.report(request, report, out);
  }

  private static boolean isUsual(Operation operation, boolean isDone, Item item) {
    return switch (operation) {
      case GET -> !isDone;
      case INCREMENT, DECREMENT -> isDone && !item.isNewCounter;
      default -> isDone;
    };
  }

  private static Phrase codeOf(Operation operation, Outcome outcome) {
    return switch (outcome) {
      case DONE -> DONE;
      case MISSING ->
          operation == Operation.GET || operation == Operation.INSPECT ? MISS : NOT_FOUND;
      case NOT_STORED -> NOT_STORED;
      case CHANGED -> EXISTS;
    };
  }

  /// Goes over the request's flags again, since they are answered in their own order.
  private static long writeFlags(long start, Request request, boolean isDone, Item item) {
    long key = request.echo.address();
    long limit = key + request.echo.length();
    long afterKey = Line.endOfWord(key, limit);
    long at = start;
    for (long flag = afterKey + 1; flag < limit; ) {
      long end = Line.endOfWord(flag, limit);
      int letter = Memory.getByte(flag);
      if (letter == 'O') {
        at = copy(flag + 1, end, writeLetter(at, 'O'));
      } else if (letter == 'k') {
        at = copy(key, afterKey, writeLetter(at, 'k'));
        boolean wasDecoded = request.key.address() != key;
        at = wasDecoded ? writeLetter(at, 'b') : at;
      } else if (isAnswered(letter, request.operation, isDone)) {
        at = isDone ? writeFact(at, letter, item) : writeNumber(at, letter, 0);
      }
      flag = end + 1;
    }
    return at;
  }

  private static boolean isAnswered(int letter, Operation operation, boolean isDone) {
    return switch (operation) {
      case GET -> isDone;
      case INCREMENT, DECREMENT -> isDone && (letter == 'c' || letter == 't');
      case DELETE -> false;
      default -> letter == 'c';
    };
  }

  private static long writeFact(long at, int letter, Item item) {
    return switch (letter) {
      case 'c' -> writeNumber(at, letter, item.version);
      case 'f' -> writeNumber(at, letter, Integer.toUnsignedLong(item.clientFlags));
      case 'h' -> writeNumber(at, letter, item.wasFetched ? 1 : 0);
      case 'l' -> writeNumber(at, letter, item.idleSeconds);
      case 's' -> writeNumber(at, letter, item.value.length());
      case 't' ->
          item.secondsToLive == Item.NEVER_EXPIRES
              ? NEVER_EXPIRES.writeAt(at)
              : writeNumber(at, letter, item.secondsToLive);
      default -> at;
    };
  }

  private static void describe(Request request, Item item, ReplyBuffer out) {
    String key = request.echo.toString().split(" ", 2)[0];
    TextReplies.writeLine(
        ("ME " + key + " exp=" + item.secondsToLive + " la=" + item.idleSeconds)
            + (" cas=" + item.version + " fetch=" + (item.wasFetched ? "yes" : "no"))
            + (" size=" + item.footprintBytes),
        out);
  }

  private static long writeNumber(long at, int letter, long number) {
    return Digits.writeUnsigned(writeLetter(at, letter), number);
  }

  private static long writeLetter(long at, int letter) {
    Memory.putShort(at, ' ' | letter << 8);
    return at + 2;
  }

  private static long copy(long start, long end, long to) {
    Memory.copy(start, to, end - start);
    return to + (end - start);
  }
}
