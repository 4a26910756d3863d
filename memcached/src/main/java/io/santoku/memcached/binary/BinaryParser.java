package io.santoku.memcached.binary;

import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Login;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Request;
import org.jspecify.annotations.Nullable;

/// Reads the binary protocol's packets. One of the wrong shape ends the connection, since what
/// follows it cannot be trusted to start a packet.
public final class BinaryParser implements Parser {
  static final String MECHANISM = "PLAIN";

  /// As the expiry of a counter: do not create it.
  private static final long MUST_EXIST = 0xFFFF_FFFFL;

  /// Whether input that starts with this byte is in this protocol.
  public static boolean recognizes(long input) {
    return Header.isRequest(input);
  }

  @Override
  public int parse(
      long start, long end, @Nullable KeyList openKeys, int maxValueBytes, Request request) {
    if (end - start < Header.BYTES) {
      return INCOMPLETE;
    }
    request.begin(BinaryReplies.INSTANCE);
    request.echo.wrap(start, Header.BYTES);
    Opcode opcode = Opcode.of(start);
    int extrasLength = Header.extrasLength(start);
    int keyLength = Header.keyLength(start);
    long valueLength = Header.bodyLength(start) - extrasLength - keyLength;
    if (!Header.isRequest(start)) {
      request.refuseAndClose(Failure.FOREIGN);
    } else if (valueLength < 0) {
      request.refuseAndClose(Failure.UNKNOWN_COMMAND);
    } else if (opcode == null) {
      request.refuse(Failure.UNKNOWN_COMMAND);
      request.bytesToSkip = Header.bodyLength(start);
    } else if (!opcode.accepts(extrasLength, keyLength, valueLength)) {
      request.refuseAndClose(Failure.MALFORMED);
    } else {
      boolean fits = valueLength <= maxValueBytes;
      long key = start + Header.BYTES + extrasLength;
      long next = key + keyLength + (fits ? valueLength : 0);
      if (next > end) {
        return INCOMPLETE;
      }
      request.key.wrap(key, keyLength);
      request.data.wrap(key + keyLength, fits ? (int) valueLength : 0);
      readArguments(opcode, start, request);
      if (!fits) {
        request.refuseValue(Failure.TOO_LARGE);
        request.bytesToSkip = valueLength;
      }
      return (int) (next - start);
    }
    return Header.BYTES;
  }

  @Override
  public void demandLogin(Request request) {
    switch (request.operation) {
      case LIST_MECHANISMS, LOG_IN, VERSION, QUIT -> {}
      default -> request.refuseAndClose(Failure.NOT_LOGGED_IN);
    }
  }

  /// SASL PLAIN: whom to act as, the user and the password, parted by zero bytes. The first is
  /// ignored, as clients put all sorts of things there.
  @Override
  public Login readLogin(Request request) {
    String[] parts = request.data.toString().split("\0", 3);
    if (!request.key.toString().equals(MECHANISM) || parts.length != 3) {
      throw new Rejection(Failure.MALFORMED_CREDENTIALS);
    }
    return new Login(parts[1], parts[2]);
  }

  private static void readArguments(Opcode opcode, long header, Request request) {
    long extras = header + Header.BYTES;
    boolean isQuiet = opcode.isQuietIn(header);
    request.operation = opcode.operation;
    request.version = Header.version(header);
    request.options = isQuiet ? Option.QUIET : 0;
    int changeOptions =
        (request.version == 0 ? 0 : Option.COMPARES) | (isQuiet ? 0 : Option.WANTS_VERSION);
    switch (opcode) {
      case GET, GET_WITH_KEY -> request.options |= Option.WANTS_VALUE | Option.WANTS_VERSION;
      case GET_AND_TOUCH, GET_AND_TOUCH_WITH_KEY -> {
        request.options |= Option.WANTS_VALUE | Option.WANTS_VERSION | Option.TOUCHES;
        request.expiry = Header.getUnsignedInt(extras);
      }
      case TOUCH -> {
        request.options |= Option.WANTS_VERSION;
        request.expiry = Header.getUnsignedInt(extras);
      }
      case SET, ADD, REPLACE -> {
        // With a version, all three are a compare and swap.
        request.operation = request.version == 0 ? opcode.operation : Operation.SET;
        request.options |= changeOptions;
        request.clientFlags = (int) Header.getUnsignedInt(extras);
        request.expiry = Header.getUnsignedInt(extras + Integer.BYTES);
      }
      case APPEND, PREPEND -> request.options |= changeOptions;
      case DELETE -> request.options |= changeOptions & Option.COMPARES;
      case INCREMENT, DECREMENT -> {
        request.delta = Header.getLong(extras);
        request.initialNumber = Header.getLong(extras + Long.BYTES);
        request.expiryIfCreated = Header.getUnsignedInt(extras + 2 * Long.BYTES);
        request.options |=
            changeOptions | (request.expiryIfCreated == MUST_EXIST ? 0 : Option.CREATES);
      }
      case FLUSH ->
          request.expiry = Header.extrasLength(header) == 0 ? 0 : Header.getUnsignedInt(extras);
      case STAT -> request.data.wrap(request.key.address(), request.key.length());
      default -> {}
    }
  }
}
