package io.santoku.engine.tuple;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A cursor over MessagePack. It allocates nothing and never recurses, however deep the nesting.
///
/// Reading past the end, or a value of another type, throws [ErrorCode#INVALID_MSGPACK].
public final class MessageReader {
  static final int DECIMAL_EXTENSION = 1;
  static final int UUID_EXTENSION = 2;
  private static final int UUID_BYTES = 16;

  private static final @Nullable MessageType[] TYPES_BY_FIRST_BYTE = new MessageType[256];

  private static final int[] SIZES_BY_FIRST_BYTE = new int[256];

  static {
    Arrays.setAll(TYPES_BY_FIRST_BYTE, MessageReader::typeByFirstByte);
    Arrays.setAll(SIZES_BY_FIRST_BYTE, MessageReader::sizeByFirstByte);
  }

  private byte[] bytes;
  private int position;
  private int end;

  public MessageReader(byte[] bytes) {
    this(bytes, 0);
  }

  public MessageReader(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
    this.end = bytes.length;
  }

  public MessageReader wrap(byte[] wrapped, int from, int to) {
    bytes = wrapped;
    position = from;
    end = to;
    return this;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public MessageReader moveTo(int offset) {
    position = offset;
    return this;
  }

  public boolean hasNext() {
    return position < end;
  }

  /// Of the next value, which stays unread.
  public MessageType type() {
    int first = byteAt(position);
    MessageType type = TYPES_BY_FIRST_BYTE[first];
    return type != null ? type : typeByLaterBytes(first);
  }

  public boolean readBoolean() {
    require(type() == MessageType.BOOLEAN);
    return take(1) == 0xC3;
  }

  /// An unsigned value of 2^63 or more comes back negative; [#type] tells the two apart.
  public long readInteger() {
    int first = takeByte();
    if (first < 0x80 || first >= 0xE0) {
      return (byte) first;
    }
    return readLongInteger(first);
  }

  private long readLongInteger(int first) {
    require(first >= 0xCC && first <= 0xD3);
    int width = 1 << (first & 3);
    int spareBits = Long.SIZE - Byte.SIZE * width;
    return first < 0xD0 ? take(width) : take(width) << spareBits >> spareBits;
  }

  /// As [#readInteger], for one that must not be negative.
  public long readUnsigned() {
    int tiny = readTiny();
    if (tiny >= 0) {
      return tiny;
    }
    require(type() == MessageType.UNSIGNED);
    return readInteger();
  }

  /// Reads an integer from 0 to 127 in its shortest form. For anything else it reads nothing, and
  /// returns a negative number.
  public int readTiny() {
    int tiny = position < end ? bytes[position] : -1;
    if (tiny >= 0) {
      position++;
    }
    return tiny;
  }

  /// A float or a double.
  public double readFloating() {
    int first = takeByte();
    require(first == 0xCA || first == 0xCB);
    return first == 0xCA
        ? Float.intBitsToFloat((int) take(Float.BYTES))
        : Double.longBitsToDouble(take(Double.BYTES));
  }

  public BigDecimal readDecimal() {
    require(type() == MessageType.DECIMAL);
    int length = readPayloadLength();
    position += length;
    return PackedDecimals.read(bytes, position - length, position);
  }

  public UUID readUuid() {
    require(type() == MessageType.UUID && readPayloadLength() == UUID_BYTES);
    return new UUID(take(Long.BYTES), take(Long.BYTES));
  }

  /// Returns the number of elements, which follow.
  public int readArrayHeader() {
    int first = takeByte();
    require((first & 0xF0) == 0x90 || first == 0xDC || first == 0xDD);
    return fitting(first < 0xDC ? first & 0x0F : take(2 << (first & 1)));
  }

  /// Returns the number of pairs, which follow.
  public int readMapHeader() {
    int first = takeByte();
    require((first & 0xF0) == 0x80 || first == 0xDE || first == 0xDF);
    return fitting(first < 0xDE ? first & 0x0F : take(2 << (first & 1)));
  }

  /// Reads the header of a string, binary or extension. Its bytes are then at the position.
  public int readPayloadLength() {
    int first = takeByte();
    return fitting(
        switch (first) {
          case 0xC4, 0xC5, 0xC6 -> take(1 << (first - 0xC4));
          case 0xD9, 0xDA, 0xDB -> take(1 << (first - 0xD9));
          case 0xC7, 0xC8, 0xC9 -> take((1 << (first - 0xC7)) + 1) >>> Byte.SIZE;
          case 0xD4, 0xD5, 0xD6, 0xD7, 0xD8 -> {
            take(1);
            yield 1L << (first - 0xD4);
          }
          default -> {
            require((first & 0xE0) == 0xA0);
            yield first & 0x1F;
          }
        });
  }

  /// The bytes of a string, binary or extension.
  public byte[] readPayload() {
    int length = readPayloadLength();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  public String readString() {
    require(type() == MessageType.STRING);
    return new String(readPayload(), UTF_8);
  }

  /// The next value as it is encoded, with all that it contains.
  public byte[] readEncoded() {
    int start = position;
    skip();
    return Arrays.copyOfRange(bytes, start, position);
  }

  /// Passes over the next value and all that it contains, and so proves it well formed.
  public void skip() {
    skip(1);
  }

  public void skip(long values) {
    for (long left = values; left > 0; left--) {
      int size = SIZES_BY_FIRST_BYTE[byteAt(position)];
      if (size != 0) {
        position += fitting(size);
        continue;
      }
      switch (type()) {
        case ARRAY -> left += readArrayHeader();
        case MAP -> left += 2L * readMapHeader();

        default -> {
          int length = readPayloadLength();
          position += length;
        }
      }
    }
  }

  /// Null where that byte does not tell.
  private static @Nullable MessageType typeByFirstByte(int first) {
    if (first < 0xC0) {
      return first < 0x80
          ? MessageType.UNSIGNED
          : first < 0x90 ? MessageType.MAP : first < 0xA0 ? MessageType.ARRAY : MessageType.STRING;
    }
    return switch (first) {
      case 0xC0 -> MessageType.NIL;
      case 0xC2, 0xC3 -> MessageType.BOOLEAN;
      case 0xC4, 0xC5, 0xC6 -> MessageType.BINARY;
      case 0xCA -> MessageType.FLOAT;
      case 0xCB -> MessageType.DOUBLE;
      case 0xCC, 0xCD, 0xCE, 0xCF -> MessageType.UNSIGNED;
      case 0xD9, 0xDA, 0xDB -> MessageType.STRING;
      case 0xDC, 0xDD -> MessageType.ARRAY;
      case 0xDE, 0xDF -> MessageType.MAP;
      default -> first >= 0xE0 ? MessageType.NEGATIVE : null;
    };
  }

  /// Of the whole value, or zero where that byte does not tell.
  private static int sizeByFirstByte(int first) {
    if (first < 0x80 || first >= 0xE0 || first == 0xC0 || first == 0xC2 || first == 0xC3) {
      return 1;
    } else if (first >= 0xCA && first <= 0xD3) {
      return 1 + (1 << (first & 3));
    }
    return (first & 0xE0) == 0xA0 ? 1 + (first & 0x1F) : 0;
  }

  private MessageType typeByLaterBytes(int first) {
    return switch (first) {
      case 0xC7, 0xC8, 0xC9 -> extensionType(byteAt(position + 1 + (1 << (first - 0xC7))));
      case 0xD0, 0xD1, 0xD2, 0xD3 ->
          byteAt(position + 1) < 0x80 ? MessageType.UNSIGNED : MessageType.NEGATIVE;
      case 0xD4, 0xD5, 0xD6, 0xD7, 0xD8 -> extensionType(byteAt(position + 1));
      default -> throw malformed();
    };
  }

  private int takeByte() {
    int taken = byteAt(position);
    position++;
    return taken;
  }

  private static MessageType extensionType(int code) {
    return code == DECIMAL_EXTENSION
        ? MessageType.DECIMAL
        : code == UUID_EXTENSION ? MessageType.UUID : MessageType.EXTENSION;
  }

  private long take(int width) {
    require(width <= end - position);
    if (bytes.length - position >= Long.BYTES) {
      position += width;
      return (long) ByteBuilder.LONG.get(bytes, position - width)
          >>> (Long.SIZE - Byte.SIZE * width);
    }
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = value << Byte.SIZE | (bytes[position++] & 0xFF);
    }
    return value;
  }

  private int byteAt(int offset) {
    require(offset < end);
    return bytes[offset] & 0xFF;
  }

  /// A count of bytes or of values, each of which needs at least one.
  private int fitting(long count) {
    require(count <= end - position);
    return (int) count;
  }

  private static void require(boolean isWellFormed) {
    if (!isWellFormed) {
      throw malformed();
    }
  }

  static BoxException malformed() {
    return ErrorCode.INVALID_MSGPACK.with("malformed value");
  }
}
