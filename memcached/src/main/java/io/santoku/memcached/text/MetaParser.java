package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Decimals;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Request;
import java.util.Base64;

/// Reads the meta commands: a key, then flags that are each a letter and perhaps a token. Every
/// command accepts every flag, and ignores those that are not for it.
final class MetaParser {
  private static final int MAX_OPAQUE_BYTES = 31;
  private static final Failure TOO_MANY_FLAGS = Failure.malformed("options flags are too long");
  private static final Failure UNKNOWN_FLAG = Failure.malformed("invalid flag");
  private static final Failure REPEATED_FLAG = Failure.malformed("duplicate flag");
  private static final Failure ANY_BAD_FLAG = Failure.malformed("invalid or duplicate flag");
  private static final Failure BAD_TOKEN = Failure.malformed("bad token in command line format");
  private static final Failure BAD_DELTA = Failure.malformed("invalid numeric delta value");
  private static final Failure BAD_INITIAL = Failure.malformed("invalid numeric initial value");
  private static final Failure BAD_MODE_LENGTH = Failure.malformed("incorrect length for M token");
  private static final Failure BAD_SET_MODE = Failure.malformed("invalid mode for ms M token");
  private static final Failure BAD_COUNT_MODE = Failure.malformed("invalid mode for ma M token");
  private static final Failure BAD_KEY = Failure.malformed("error decoding key");
  private static final Failure LONG_OPAQUE = Failure.malformed("opaque token too long");

  private final Line line;

  /// A bit for each letter that the line has had so far.
  private long seen;

  private int mode;

  MetaParser(Line line) {
    this.line = line;
  }

  void readGet(Request request) {
    readKey(request);
    readFlags(2, request);
    request.options = (request.options & ~Option.COMPARES) | Option.MAY_WIN;
  }

  /// Returns as [DataBlock#read] does.
  long readSet(long afterLine, long end, int maxValueBytes, Request request) {
    readKey(request);
    if (line.count() < 3) {
      throw new Rejection(Failure.MALFORMED);
    }
    int length = Numbers.dataBytes(line.start(2), line.length(2));
    request.clientFlags = 0;
    request.expiry = 0;
    mode = 'S';
    try {
      readFlags(3, request);
      request.operation =
          switch (mode) {
            case 'S' -> Operation.SET;
            case 'E' -> Operation.ADD;
            case 'R' -> Operation.REPLACE;
            case 'A' -> Operation.APPEND;
            case 'P' -> Operation.PREPEND;
            default -> throw new Rejection(BAD_SET_MODE);
          };
    } catch (Rejection rejection) {
      request.refuse(rejection.failure());
      return DataBlock.skip(afterLine, length, request);
    }
    request.options &= ~(Option.TOUCHES | Option.CREATES | Option.WANTS_VALUE);
    if (mode == 'E' || (request.version == 0 && (mode == 'A' || mode == 'P'))) {
      request.options &= ~Option.COMPARES;
    }
    return DataBlock.read(afterLine, end, length, maxValueBytes, request);
  }

  void readDelete(Request request) {
    readKey(request);
    readFlagsWithOneError(request);
    request.options &= ~(Option.CREATES | Option.WANTS_VALUE | Option.WANTS_VERSION);
    if (!request.has(Option.INVALIDATES)) {
      request.options &= ~Option.TOUCHES;
    }
  }

  void readArithmetic(Request request) {
    readKey(request);
    request.delta = 1;
    request.initialNumber = 0;
    mode = 'I';
    readFlagsWithOneError(request);
    request.operation =
        switch (mode) {
          case 'I', '+' -> Operation.INCREMENT;
          case 'D', '-' -> Operation.DECREMENT;
          default -> throw new Rejection(BAD_COUNT_MODE);
        };
    if (request.version == 0) {
      request.options &= ~Option.COMPARES;
    }
  }

  void readDebug(Request request) {
    if (line.count() < 2) {
      throw new Rejection(Failure.MALFORMED);
    }
    readKey(request);
    request.options = Option.WANTS_VERSION | Option.WANTS_DETAILS;
    if (line.count() > 2 && line.is(2, "b")) {
      decodeKey(request);
    }
  }

  private void readKey(Request request) {
    request.replies = MetaReplies.INSTANCE;
    line.readKey(1, request);
    if (line.count() > Line.MAX_WORDS) {
      throw new Rejection(TOO_MANY_FLAGS);
    }
    request.echo.wrap(line.start(1), (int) (line.end(line.count() - 1) - line.start(1)));
  }

  private void readFlagsWithOneError(Request request) {
    try {
      readFlags(2, request);
    } catch (Rejection rejection) {
      throw rejection.failure().equals(LONG_OPAQUE) ? rejection : new Rejection(ANY_BAD_FLAG);
    }
  }

  private void readFlags(int first, Request request) {
    seen = 0;
    for (int i = first; i < line.count(); i++) {
      int letter = Memory.getByte(line.start(i));
      if (letter < 'A') {
        throw new Rejection(UNKNOWN_FLAG);
      }
      if (hasSeen(letter)) {
        throw new Rejection(REPEATED_FLAG);
      }
      seen |= 1L << (letter - 'A');
      request.options |=
          letter == 'v'
              ? Option.WANTS_VALUE
              : readFlag(letter, line.start(i) + 1, line.length(i) - 1, request);
    }
  }

  /// Returns the options that the flag stands for.
  private int readFlag(int letter, long token, int length, Request request) {
    return switch (letter) {
      case 'q' -> Option.QUIET;
      case 'u' -> Option.LEAVES_NO_TRACE;
      case 'I' -> Option.INVALIDATES;
      case 'f', 'k', 's' -> Option.RETURNS_FLAGS;
      case 'c' -> Option.RETURNS_FLAGS | Option.WANTS_VERSION;
      case 'h', 'l', 't' -> Option.RETURNS_FLAGS | Option.WANTS_DETAILS;
      case 'L', 'P' -> 0; // Hints for a proxy.
      case 'O' -> {
        if (length > MAX_OPAQUE_BYTES) {
          throw new Rejection(LONG_OPAQUE);
        }
        yield Option.RETURNS_FLAGS;
      }
      case 'T' -> {
        request.expiry = Numbers.expiry(token, length, BAD_TOKEN);
        request.expiryIfCreated = request.expiry;
        yield Option.TOUCHES
            | (hasSeen('t') ? Option.SHOWS_FORMER_EXPIRY : 0)
            | (hasSeen('R') ? Option.REFRESHES_BY_FORMER_EXPIRY : 0);
      }
      case 'N' -> {
        request.expiryIfCreated = Numbers.expiry(token, length, BAD_TOKEN);
        yield Option.CREATES;
      }
      case 'R' -> {
        request.refreshWithin = Numbers.expiry(token, length, BAD_TOKEN);
        yield Option.REFRESHES_EARLY;
      }
      case 'C' -> {
        request.version = Decimals.parse(token, length, BAD_TOKEN);
        yield Option.COMPARES;
      }
      default -> {
        readArgument(letter, token, length, request);
        yield 0;
      }
    };
  }

  private void readArgument(int letter, long token, int length, Request request) {
    switch (letter) {
      case 'b' -> decodeKey(request);
      case 'F' -> request.clientFlags = Numbers.clientFlags(token, length);
      case 'D' -> request.delta = Decimals.parse(token, length, BAD_DELTA);
      case 'J' -> request.initialNumber = Decimals.parse(token, length, BAD_INITIAL);
      case 'M' -> {
        if (length != 1) {
          throw new Rejection(BAD_MODE_LENGTH);
        }
        mode = Memory.getByte(token);
      }
      default -> throw new Rejection(UNKNOWN_FLAG);
    }
  }

  private boolean hasSeen(int letter) {
    return (seen & (1L << (letter - 'A'))) != 0;
  }

  private static void decodeKey(Request request) {
    if (request.key.length() % 4 != 0) {
      throw new Rejection(BAD_KEY);
    }
    try {
      request.setDecodedKey(Base64.getDecoder().decode(request.key.toByteArray()));
    } catch (IllegalArgumentException notBase64) {
      throw new Rejection(BAD_KEY);
    }
  }
}
