package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Decimals;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Login;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Report;
import io.santoku.memcached.request.Request;
import org.jspecify.annotations.Nullable;

/// Reads the text protocol's commands, and hands the meta commands to a [MetaParser].
public final class TextParser implements Parser {
  /// Only a list of keys may be longer.
  private static final int MAX_LINE_BYTES = 8 << 10;

  private static final Failure LINE_TOO_LONG = Failure.malformed("line too long");
  private static final Failure BAD_EXPIRY = Failure.malformed("invalid exptime argument");
  private static final Failure BAD_DELTA = Failure.malformed("invalid numeric delta argument");
  private static final Failure BAD_DELETE =
      Failure.malformed("bad command line format.  Usage: delete <key> [noreply]");
  private static final Failure BAD_CACHEDUMP = Failure.malformed("bad command line");
  private static final KeyList VALUES = new KeyList(Option.WANTS_VALUE, 0);
  private static final KeyList VERSIONS = new KeyList(Option.WANTS_VALUE | Option.WANTS_VERSION, 0);

  private final Line line = new Line();
  private final MetaParser meta = new MetaParser(line);

  @Override
  public int parse(
      long start, long end, @Nullable KeyList openKeys, int maxValueBytes, Request request) {
    request.begin(TextReplies.INSTANCE);
    long limit = Math.min(end, start + MAX_LINE_BYTES);
    long next =
        openKeys == null
            ? readCommand(start, limit, end, maxValueBytes, request)
            : readListedKey(start, limit, openKeys, request);
    return next == Line.UNFINISHED ? INCOMPLETE : (int) (next - start);
  }

  @Override
  public void demandLogin(Request request) {
    if (request.bytesToSkip > 0) {
      request.refuseAndClose(Failure.NOT_LOGGED_IN);
    } else if (request.operation == Operation.SET && request.replies instanceof TextReplies) {
      request.operation = Operation.LOG_IN;
    } else if (request.operation != Operation.QUIT && !request.has(Option.CLOSES)) {
      request.refuse(Failure.NOT_LOGGED_IN);
    }
  }

  @Override
  public Login readLogin(Request request) {
    String[] parts = request.data.toString().split(" ", 2);
    if (parts.length != 2) {
      throw new Rejection(Failure.MALFORMED_CREDENTIALS);
    }
    return new Login(parts[0], parts[1]);
  }

  /// The methods that read return the address after the request, or [Line#UNFINISHED].
  private long readCommand(long start, long limit, long end, int maxValueBytes, Request request) {
    long afterLine = line.read(start, limit);
    if (afterLine == Line.UNFINISHED) {
      return limit - start < MAX_LINE_BYTES ? Line.UNFINISHED : readLongLine(limit, request);
    }
    Verb verb = Verb.of(line);
    if (verb == null) {
      refuseUnknown(request);
      return afterLine;
    }
    request.operation = verb.operation;
    try {
      return switch (verb) {
        case GET, GETS, GAT, GATS -> readFirstKey(verb, afterLine, request);
        case SET, ADD, REPLACE, APPEND, PREPEND, CAS ->
            readStorage(verb, afterLine, end, maxValueBytes, request);
        case META_SET -> meta.readSet(afterLine, end, maxValueBytes, request);
        case META_GET -> {
          meta.readGet(request);
          yield afterLine;
        }
        default -> {
          readOther(verb, request);
          yield afterLine;
        }
      };
    } catch (Rejection rejection) {
      request.refuse(rejection.failure());
      return afterLine;
    }
  }

  private long readLongLine(long limit, Request request) {
    Verb verb = Verb.of(line);
    if (verb == null || !verb.listsKeys() || line.count() < 3) {
      request.refuseAndClose(LINE_TOO_LONG);
      return limit;
    }
    try {
      return readFirstKey(verb, limit, request);
    } catch (Rejection rejection) {
      request.refuse(rejection.failure());
      request.moreKeys = VALUES;
      return limit;
    }
  }

  private long readFirstKey(Verb verb, long limit, Request request) {
    KeyList keys = verb == Verb.GET || verb == Verb.GAT ? VALUES : VERSIONS;
    int first = 1;
    if (verb == Verb.GAT || verb == Verb.GATS) {
      keys = new KeyList(keys.options() | Option.TOUCHES, expiryAt(first++, BAD_EXPIRY));
    }
    if (line.longestWord() > Request.MAX_KEY_BYTES) {
      throw new Rejection(Failure.MALFORMED);
    }
    if (line.count() == first) {
      request.operation = Operation.END_OF_KEYS;
      return limit;
    }
    return takeKey(line.start(first), line.end(first), keys, request);
  }

  private static long readListedKey(long start, long limit, KeyList keys, Request request) {
    long at = start;
    while (at < limit && Memory.getByte(at) == ' ') {
      at++;
    }
    long end = Line.endOfWord(at, limit);
    // Without its LF yet, the CR that ends a line still looks like part of the key.
    if (end == limit && end - at <= Request.MAX_KEY_BYTES + 1 && limit - start < MAX_LINE_BYTES) {
      return Line.UNFINISHED;
    }
    if (end == limit || end - at > Request.MAX_KEY_BYTES) {
      request.refuse(Failure.MALFORMED);
      request.moreKeys = keys;
      return end;
    }
    if (end == at) {
      request.operation = Operation.END_OF_KEYS;
      return Line.afterLineEnd(end);
    }
    return takeKey(at, end, keys, request);
  }

  private static long takeKey(long start, long end, KeyList keys, Request request) {
    request.operation = Operation.GET;
    request.options = keys.options();
    request.expiry = keys.expiry();
    request.key.wrap(start, (int) (end - start));
    if (Memory.getByte(end) != ' ') {
      return Line.afterLineEnd(end);
    }
    request.moreKeys = keys;
    return end + 1;
  }

  private long readStorage(
      Verb verb, long afterLine, long end, int maxValueBytes, Request request) {
    readNoReply(request);
    line.readKey(1, request);
    long flags = Numbers.upTo(Long.MAX_VALUE, line.start(2), line.length(2), Failure.MALFORMED);
    request.clientFlags = (int) flags;
    request.expiry = expiryAt(3, Failure.MALFORMED);
    if (verb == Verb.CAS) {
      request.options |= Option.COMPARES;
      request.version = Decimals.parse(line.start(5), line.length(5), Failure.MALFORMED);
    }
    int length = Numbers.dataBytes(line.start(4), line.length(4));
    if (flags > Numbers.MAX_CLIENT_FLAGS) {
      // Memcached would store the value, so the client expects one reply, and no command run.
      request.refuse(Failure.MALFORMED);
      return DataBlock.skip(afterLine, length, request);
    }
    return DataBlock.read(afterLine, end, length, maxValueBytes, request);
  }

  private void readOther(Verb verb, Request request) {
    switch (verb) {
      case META_DELETE -> meta.readDelete(request);
      case META_ARITHMETIC -> meta.readArithmetic(request);
      case META_DEBUG -> meta.readDebug(request);
      case DELETE -> readDelete(request);
      case INCR, DECR -> {
        readNoReply(request);
        line.readKey(1, request);
        request.delta = Decimals.parse(line.start(2), line.length(2), BAD_DELTA);
      }
      case TOUCH -> {
        readNoReply(request);
        line.readKey(1, request);
        request.expiry = expiryAt(2, BAD_EXPIRY);
      }
      case FLUSH_ALL -> request.expiry = readNoReply(request) > 1 ? expiryAt(1, BAD_EXPIRY) : 0;
      case VERBOSITY -> {
        readNoReply(request);
        Decimals.parse(line.start(1), line.length(1), Failure.MALFORMED);
      }
      case STATS -> readStats(request);
      case META_NO_OP, VERSION, QUIT -> {}
      default -> throw new Rejection(Failure.malformed(verb.word + " is not supported"));
    }
  }

  private void readStats(Request request) {
    request.data.wrap(line.end(0), (int) (line.end(line.count() - 1) - line.end(0)));
    if (line.count() == 1 || !line.is(1, "cachedump")) {
      return;
    }
    if (line.count() < 4) {
      throw new Rejection(BAD_CACHEDUMP);
    }
    long slabClass = Decimals.parse(line.start(2), line.length(2), Failure.MALFORMED);
    request.maxItems = Decimals.parse(line.start(3), line.length(3), Failure.MALFORMED);
    request.operation =
        slabClass == Report.SLAB_CLASS ? Operation.LIST_ITEMS : Operation.END_OF_KEYS;
  }

  /// Old clients send a delay, which must be zero.
  private void readDelete(Request request) {
    int words = line.count() == 2 ? 2 : readNoReply(request);
    if (words > 3 || (words == 3 && !line.is(2, "0"))) {
      throw new Rejection(BAD_DELETE);
    }
    line.readKey(1, request);
  }

  /// Returns how many other words there are.
  private int readNoReply(Request request) {
    if (line.is(line.count() - 1, "noreply")) {
      request.options |= Option.QUIET;
      return line.count() - 1;
    }
    return line.count();
  }

  private long expiryAt(int index, Failure failure) {
    return Numbers.expiry(line.start(index), line.length(index), failure);
  }

  private void refuseUnknown(Request request) {
    // A web page can make a browser post to this port, with commands in the body.
    if (line.count() == 3 && line.startsWith(2, "HTTP/")) {
      request.refuseAndClose(Failure.FOREIGN);
    } else {
      request.refuse(Failure.UNKNOWN_COMMAND);
    }
  }
}
