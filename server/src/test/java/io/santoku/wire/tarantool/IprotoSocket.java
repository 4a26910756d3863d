package io.santoku.wire.tarantool;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.ChapSha1;
import io.santoku.wire.Unchecked;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A raw connection to Santoku or Tarantool. Headers and bodies are maps, with the keys as numbers.
public final class IprotoSocket implements AutoCloseable {
  public static final int SELECT = 1;
  public static final int INSERT = 2;
  public static final int REPLACE = 3;
  public static final int UPDATE = 4;
  public static final int DELETE = 5;
  public static final int CALL_16 = 6;
  public static final int AUTH = 7;
  public static final int EVAL = 8;
  public static final int UPSERT = 9;
  public static final int CALL = 10;
  public static final int EXECUTE = 11;
  public static final int PREPARE = 13;
  public static final int PING = 64;

  /// A reply, decoded.
  ///
  /// @param code that of the error, or -1
  public record Answer(long sync, int code, long schemaVersion, Map<?, ?> body) {
    /// It fails if the request has.
    public List<?> data() {
      assertThat(error()).isNull();
      return (List<?>) body.getOrDefault(0x30L, null);
    }

    public @Nullable String error() {
      return (String) body.get(0x31L);
    }

    /// The data as Java prints it, or else the error's number and text.
    public String shown() {
      return code < 0 ? String.valueOf(body.get(0x30L)) : code + ": " + error();
    }
  }

  private final Socket socket;
  private final DataInputStream input;
  private final String greeting;
  private long lastSync;

  public IprotoSocket(int port) {
    try {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setSoTimeout(60_000);
      socket.setTcpNoDelay(true);
      input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    greeting = new String(readBytes(128), US_ASCII);
  }

  static Map<Integer, Object> selection(
      int space, int index, int iterator, List<?> key, long offset, long limit) {
    return Map.of(0x10, space, 0x11, index, 0x14, iterator, 0x20, key, 0x13, offset, 0x12, limit);
  }

  public static Map<Integer, Object> storing(int space, Object... fields) {
    return Map.of(0x10, space, 0x21, Arrays.asList(fields));
  }

  public static Map<Integer, Object> evaluating(String source, Object... arguments) {
    return Map.of(0x27, source, 0x21, Arrays.asList(arguments));
  }

  /// The statement is a text or an id.
  public static Map<Integer, Object> executing(Object statement, Object... parameters) {
    return Map.of(
        statement instanceof String ? 0x40 : 0x43, statement, 0x41, Arrays.asList(parameters));
  }

  static byte[] packet(Map<Integer, ?> header, byte[] body) {
    var packet = new MessageWriter();
    byte[] encodedHeader = Messages.encode(header);
    packet.unsigned((long) encodedHeader.length + body.length);
    packet.append(encodedHeader);
    packet.append(body);
    return packet.toByteArray();
  }

  String greeting() {
    return greeting;
  }

  public Answer eval(String source, Object... arguments) {
    return ask(EVAL, evaluating(source, arguments));
  }

  public Answer execute(Object statement, Object... parameters) {
    return ask(EXECUTE, executing(statement, parameters));
  }

  public Answer call(String function, Object... arguments) {
    return ask(CALL, Map.of(0x22, function, 0x21, Arrays.asList(arguments)));
  }

  public Answer insert(int space, Object... fields) {
    return ask(INSERT, storing(space, fields));
  }

  public Answer select(int space, Object... key) {
    return ask(SELECT, selection(space, 0, 0, Arrays.asList(key), 0, 0xFFFF_FFFFL));
  }

  public Answer logIn(String user, String password) {
    byte[] salt = Base64.getDecoder().decode(greeting.substring(64).strip());
    byte[] scramble = ChapSha1.scramble(salt, password.getBytes(UTF_8));
    return ask(AUTH, Map.of(0x23, user, 0x21, List.of("chap-sha1", scramble)));
  }

  public Answer ask(int type, Map<Integer, ?> body) {
    return ask(type, Messages.encode(body));
  }

  Answer ask(int type, byte[] body) {
    sendRaw(packet(Map.of(0, type, 1, ++lastSync), body));
    return read();
  }

  /// A packet to send later, with the next sync.
  public byte[] next(int type, Map<Integer, ?> body) {
    return packet(Map.of(0, type, 1, ++lastSync), Messages.encode(body));
  }

  /// In one write.
  public void sendRaw(byte[]... packets) {
    var all = new MessageWriter();
    Arrays.stream(packets).forEach(all::append);
    Unchecked.run(() -> socket.getOutputStream().write(all.toByteArray()));
  }

  Answer read() {
    var reader = new MessageReader(readBytes((int) new MessageReader(readBytes(5)).readInteger()));
    var header = (Map<?, ?>) Messages.read(reader);
    long status = (Long) header.get(0L);
    return new Answer(
        (Long) header.get(1L),
        status == 0 ? -1 : (int) status - 0x8000,
        (Long) header.get(5L),
        (Map<?, ?>) Messages.read(reader));
  }

  byte[] readBytes(int count) {
    var bytes = new byte[count];
    Unchecked.run(() -> input.readFully(bytes));
    return bytes;
  }

  boolean hasEnded() throws IOException {
    return input.read() < 0;
  }

  @Override
  public void close() {
    Unchecked.run(socket::close);
  }
}
