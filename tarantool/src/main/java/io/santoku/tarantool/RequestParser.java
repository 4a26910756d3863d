package io.santoku.tarantool;

import static io.santoku.tarantool.PacketKeys.AFTER_POSITION;
import static io.santoku.tarantool.PacketKeys.AFTER_TUPLE;
import static io.santoku.tarantool.PacketKeys.EXPRESSION;
import static io.santoku.tarantool.PacketKeys.FETCH_POSITION;
import static io.santoku.tarantool.PacketKeys.FUNCTION_NAME;
import static io.santoku.tarantool.PacketKeys.INDEX_BASE;
import static io.santoku.tarantool.PacketKeys.INDEX_ID;
import static io.santoku.tarantool.PacketKeys.ITERATOR;
import static io.santoku.tarantool.PacketKeys.KEY;
import static io.santoku.tarantool.PacketKeys.LIMIT;
import static io.santoku.tarantool.PacketKeys.OFFSET;
import static io.santoku.tarantool.PacketKeys.OPERATIONS;
import static io.santoku.tarantool.PacketKeys.SCHEMA_VERSION;
import static io.santoku.tarantool.PacketKeys.SPACE_ID;
import static io.santoku.tarantool.PacketKeys.SQL_BIND;
import static io.santoku.tarantool.PacketKeys.SQL_TEXT;
import static io.santoku.tarantool.PacketKeys.STATEMENT_ID;
import static io.santoku.tarantool.PacketKeys.STREAM_ID;
import static io.santoku.tarantool.PacketKeys.SYNC;
import static io.santoku.tarantool.PacketKeys.TUPLE;
import static io.santoku.tarantool.PacketKeys.TYPE;
import static io.santoku.tarantool.PacketKeys.USER_NAME;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads packets, and proves all the MessagePack in them well formed. One is for one thread.
///
///     | length: unsigned | header: map | body: map, if any |
final class RequestParser {
  /// Of arrays and maps, which others will read by recursion.
  static final int MAX_DEPTH = 128;

  private static final int KEPT_BYTES = 16 << 10;
  private static final long MAX_UNSIGNED_INT = 0xFFFF_FFFFL;

  private final byte[] kept = new byte[KEPT_BYTES];
  private final MessageReader reader = new MessageReader(kept);
  private final long[] valuesLeft = new long[MAX_DEPTH];

  /// Returns null if the packet is not all there. It throws if the stream can be read no further.
  @Nullable Request parse(long input, int available, int maxBytes) {
    if (available == 0) {
      return null;
    }
    int first = Memory.getByte(input) & 0xFF;
    if (first >= 0x80 && (first < 0xCC || first > 0xCF)) {
      throw ErrorCode.INVALID_MSGPACK.with("packet length");
    }
    int prefix = first < 0x80 ? 1 : 1 + (1 << (first - 0xCC));
    if (available < prefix) {
      return null;
    }
    long length = first < 0x80 ? first : 0;
    for (int i = 1; i < prefix; i++) {
      length = length << Byte.SIZE | (Memory.getByte(input + i) & 0xFF);
    }
    if (length < 0 || length > maxBytes) {
      throw ErrorCode.INVALID_MSGPACK.with(
          "too big packet size in the header: " + Long.toUnsignedString(length));
    }
    return available - prefix < length ? null : read(input + prefix, (int) length, prefix);
  }

  /// For a whole packet, from `from` to the end of the array.
  Request parse(byte[] packet, int from) {
    var length = new MessageReader(packet, from);
    length.skip();
    int start = length.position();
    return read(packet, start, packet.length - start, start - from);
  }

  private Request read(long packet, int length, int prefix) {
    byte[] bytes = length <= KEPT_BYTES ? kept : new byte[length];
    Memory.copy(packet, bytes, length);
    return read(bytes, 0, length, prefix);
  }

  private Request read(byte[] bytes, int from, int length, int prefix) {
    reader.wrap(bytes, from, from + length);
    var request = new Request();
    request.bytes = prefix + length;
    try {
      readHeader(request);
      checkComplete(request.type, reader.hasNext() ? readBody(request) : 0);
    } catch (BoxException fault) {
      request.fault = fault;
    }
    reader.wrap(kept, 0, 0);
    return request;
  }

  private void readHeader(Request request) {
    long type = 0;
    long streamId = 0;
    try {
      for (int left = reader.readMapHeader(); left > 0; left--) {
        switch (readKey()) {
          case TYPE -> type = reader.readUnsigned();
          case SYNC -> request.sync = reader.readUnsigned();
          case SCHEMA_VERSION -> request.schemaVersion = reader.readUnsigned();
          case STREAM_ID -> streamId = reader.readUnsigned();
          default -> reader.skip();
        }
      }
    } catch (BoxException _) {
      throw ErrorCode.INVALID_MSGPACK.with("packet header");
    }
    request.type = RequestType.of(type);
    if (streamId != 0) {
      throw RequestType.noStreams();
    }
  }

  /// Returns a bit for each key that was there.
  private long readBody(Request request) {
    long given = 0;
    try {
      for (int left = reader.readMapHeader(); left > 0; left--) {
        int key = readKey();
        given |= key < Long.SIZE || key == SQL_TEXT || key == STATEMENT_ID ? bit(key) : 0;
        if (key >= SPACE_ID && key <= INDEX_BASE) {
          setCount(request, key, readCount());
        } else {
          readField(request, key);
        }
      }
      require(!reader.hasNext());
    } catch (BoxException fault) {
      throw fault.code() == ErrorCode.INVALID_MSGPACK.number()
          ? ErrorCode.INVALID_MSGPACK.with("packet body")
          : fault;
    }
    return given;
  }

  private static void setCount(Request request, int key, long count) {
    switch (key) {
      case SPACE_ID -> request.spaceId = count;
      case INDEX_ID -> request.indexId = count;
      case LIMIT -> request.limit = count;
      case OFFSET -> request.offset = count;
      case ITERATOR -> request.iterator = count;
      default -> request.indexBase = (int) count;
    }
  }

  private void readField(Request request, int key) {
    switch (key) {
      case KEY -> request.key = readArray();
      case STATEMENT_ID -> request.statementId = readCount();
      case TUPLE, SQL_BIND -> request.tuple = readArray();
      case OPERATIONS -> request.operations = readArray();
      case FUNCTION_NAME, USER_NAME, EXPRESSION, SQL_TEXT -> {
        require(reader.type() == MessageType.STRING);
        request.text = reader.readPayload();
      }
      case PacketKeys.INQUIRY -> request.inquiry = Inquiry.read(reader);
      case AFTER_POSITION, AFTER_TUPLE -> throw noPaging();
      case FETCH_POSITION -> {
        if (reader.readBoolean()) {
          throw noPaging();
        }
      }
      default -> reader.skip();
    }
  }

  private byte[] readArray() {
    int start = reader.position();
    int depth = 0;
    long left = reader.readArrayHeader();
    while (left > 0 || depth > 0) {
      if (left == 0) {
        left = valuesLeft[--depth];
        continue;
      }
      left--;
      long contained = passValueOrHeader();
      if (contained > 0) {
        if (depth == MAX_DEPTH - 1) {
          throw ErrorCode.ILLEGAL_PARAMS.with("values are nested more than " + MAX_DEPTH + " deep");
        }
        valuesLeft[depth++] = left;
        left = contained;
      }
    }
    return Arrays.copyOfRange(reader.bytes(), start, reader.position());
  }

  /// Returns how many values it contains.
  private long passValueOrHeader() {
    switch (reader.type()) {
      case ARRAY -> {
        return reader.readArrayHeader();
      }
      case MAP -> {
        return 2L * reader.readMapHeader();
      }
      case DECIMAL -> reader.readDecimal();
      case UUID -> reader.readUuid();
      default -> reader.skip();
    }
    return 0;
  }

  private int readKey() {
    int key = reader.readTiny();
    return key >= 0 ? key : (int) Math.min(readLongCount(), Integer.MAX_VALUE);
  }

  /// One that is too large for 32 bits counts as the largest that fits.
  private long readCount() {
    int count = reader.readTiny();
    return count >= 0 ? count : readLongCount();
  }

  private long readLongCount() {
    long count = reader.readUnsigned();
    return count >>> Integer.SIZE == 0 ? count : MAX_UNSIGNED_INT;
  }

  private static void checkComplete(RequestType type, long given) {
    if (type == RequestType.EXECUTE || type == RequestType.PREPARE) {
      checkNamesOneStatement(given);
    }
    long needed =
        switch (type) {
          case SELECT -> bit(SPACE_ID) | bit(LIMIT) | bit(KEY);
          case INSERT, REPLACE -> bit(SPACE_ID) | bit(TUPLE);
          case UPDATE -> bit(SPACE_ID) | bit(KEY) | bit(TUPLE);
          case DELETE -> bit(SPACE_ID) | bit(KEY);
          case UPSERT -> bit(SPACE_ID) | bit(TUPLE) | bit(OPERATIONS);
          case CALL, CALL_16 -> bit(FUNCTION_NAME);
          case EVAL -> bit(EXPRESSION);
          case AUTH -> bit(USER_NAME);
          case NOP, PING, ID, EXECUTE, PREPARE -> 0;
        };
    if ((needed & ~given) != 0) {
      throw ErrorCode.MISSING_REQUEST_FIELD.with(
          switch (Long.numberOfTrailingZeros(needed & ~given)) {
            case SPACE_ID -> "space id";
            case LIMIT -> "limit";
            case KEY -> "key";
            case TUPLE -> "tuple";
            case FUNCTION_NAME -> "function name";
            case USER_NAME -> "user name";
            case EXPRESSION -> "expression";
            default -> "operations";
          });
    }
  }

  private static void checkNamesOneStatement(long given) {
    int ways = Long.bitCount(given & (bit(SQL_TEXT) | bit(STATEMENT_ID)));
    if (ways == 0) {
      throw ErrorCode.MISSING_REQUEST_FIELD.with("SQL text or stmt id");
    } else if (ways == 2) {
      throw ErrorCode.INVALID_MSGPACK.with(
          "SQL text and statement id are incompatible options in one request: choose one");
    }
  }

  /// The keys of SQL wrap round, to the bits of keys that only a header has.
  private static long bit(int key) {
    return 1L << key;
  }

  private static BoxException noPaging() {
    return ErrorCode.UNSUPPORTED.with("Santoku", "paging by position; use the iterator GT");
  }

  private static void require(boolean isWellFormed) {
    if (!isWellFormed) {
      throw ErrorCode.INVALID_MSGPACK.with("packet");
    }
  }
}
