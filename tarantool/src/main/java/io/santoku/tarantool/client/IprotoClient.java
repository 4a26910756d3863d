package io.santoku.tarantool.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.space.IteratorType;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.ChapSha1;
import io.santoku.tarantool.PacketKeys;
import io.santoku.tarantool.RequestType;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/// A blocking connection to Tarantool or Santoku, with one request at a time.
public final class IprotoClient implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 600_000;
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
  private static final int ERROR_CODE_MASK = 0x7FFF;
  private static final int GREETING_LINE_BYTES = 64;
  private static final int MAX_REPLY_BYTES = 1 << 30;

  /// The server has answered with an error.
  static final class RefusedException extends IOException {
    private static final long serialVersionUID = 1;

    final int code;

    RefusedException(int code, String message) {
      super(message);
      this.code = code;
    }
  }

  private final Socket socket = new Socket();
  private final String name;
  private final DataInputStream input;
  private final byte[] salt;

  public IprotoClient(InetSocketAddress address) throws IOException {
    name = address.getHostString() + ":" + address.getPort();
    try {
      socket.connect(address, CONNECT_TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(CONNECT_TIMEOUT_MILLIS);
      input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      if (!readLine().startsWith("Tarantool")) {
        throw new IOException("it does not speak Tarantool's protocol");
      }
      salt = Base64.getDecoder().decode(readLine().strip());
      socket.setSoTimeout(TIMEOUT_MILLIS);
    } catch (IOException | IllegalArgumentException e) {
      socket.close();
      throw new IOException("Cannot connect to " + name + ": " + e.getMessage(), e);
    }
  }

  public void logIn(String user, String password) throws IOException {
    var body = new MessageWriter();
    byte[] scramble = ChapSha1.scramble(salt, password.getBytes(UTF_8));
    body.mapHeader(2);
    body.unsigned(PacketKeys.USER_NAME);
    body.string(user);
    body.unsigned(PacketKeys.TUPLE);
    body.arrayHeader(2);
    body.string(ChapSha1.NAME);
    body.string(scramble);
    ask(RequestType.AUTH, body);
  }

  /// Returns the tuples, exactly as they were sent.
  List<byte[]> select(int spaceId, IteratorType iterator, byte[] key, int limit)
      throws IOException {
    var body = new MessageWriter();
    body.mapHeader(6);
    writeField(body, PacketKeys.SPACE_ID, spaceId);
    writeField(body, PacketKeys.INDEX_ID, 0);
    writeField(body, PacketKeys.OFFSET, 0);
    writeField(body, PacketKeys.ITERATOR, iterator.ordinal());
    writeField(body, PacketKeys.LIMIT, limit);
    body.unsigned(PacketKeys.KEY);
    body.append(key);
    return ask(RequestType.SELECT, body);
  }

  List<byte[]> eval(String source, byte[] arguments) throws IOException {
    var body = new MessageWriter();
    body.mapHeader(2);
    body.unsigned(PacketKeys.EXPRESSION);
    body.string(source);
    body.unsigned(PacketKeys.TUPLE);
    body.append(arguments);
    return ask(RequestType.EVAL, body);
  }

  /// Inserts them all, with one write.
  void insert(int spaceId, List<byte[]> tuples) throws IOException {
    var packets = new MessageWriter();
    for (byte[] tuple : tuples) {
      var body = new MessageWriter();
      body.mapHeader(2);
      writeField(body, PacketKeys.SPACE_ID, spaceId);
      body.unsigned(PacketKeys.TUPLE);
      body.append(tuple);
      writePacket(packets, RequestType.INSERT, body);
    }
    send(packets);
    for (int i = 0; i < tuples.size(); i++) {
      readReply();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  @Override
  public String toString() {
    return name;
  }

  private List<byte[]> ask(RequestType type, MessageWriter body) throws IOException {
    var packet = new MessageWriter();
    writePacket(packet, type, body);
    send(packet);
    return readReply();
  }

  private void send(MessageWriter packets) throws IOException {
    socket.getOutputStream().write(packets.array(), 0, packets.length());
  }

  private List<byte[]> readReply() throws IOException {
    int length = input.readUnsignedByte() == 0xCE ? input.readInt() : -1;
    if (length < 0 || length > MAX_REPLY_BYTES) {
      throw new IOException(name + " sent a reply that cannot be read");
    }
    var reader = new MessageReader(input.readNBytes(length));
    var results = new ArrayList<byte[]>();
    try {
      int status = 0;
      for (int left = reader.readMapHeader(); left > 0; left--) {
        if (reader.readInteger() == PacketKeys.TYPE) {
          status = (int) reader.readInteger();
        } else {
          reader.skip();
        }
      }
      for (int left = reader.hasNext() ? reader.readMapHeader() : 0; left > 0; left--) {
        switch ((int) reader.readInteger()) {
          case PacketKeys.ERROR ->
              throw new RefusedException(
                  status & ERROR_CODE_MASK, name + " says: " + reader.readString());
          case PacketKeys.DATA -> {
            for (int count = reader.readArrayHeader(); count > 0; count--) {
              results.add(reader.readEncoded());
            }
          }
          default -> reader.skip();
        }
      }
    } catch (BoxException malformed) {
      throw new IOException(name + " sent a reply that cannot be read", malformed);
    }
    return results;
  }

  private String readLine() throws IOException {
    return new String(input.readNBytes(GREETING_LINE_BYTES), US_ASCII);
  }

  private static void writePacket(MessageWriter out, RequestType type, MessageWriter body) {
    byte[] header = Messages.encode(Map.of(PacketKeys.TYPE, type.code(), PacketKeys.SYNC, 0));
    out.unsigned((long) header.length + body.length());
    out.append(header);
    out.append(body.array(), 0, body.length());
  }

  private static void writeField(MessageWriter body, int key, long value) {
    body.unsigned(key);
    body.unsigned(value);
  }
}
