package io.santoku.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/// A raw connection to a Memcached port. Each char stands for one byte.
public final class MemcachedSocket implements AutoCloseable {
  /// A packet of the binary protocol.
  public record Packet(
      int opcode, int status, long version, String extras, String key, String value) {
    public static Packet of(int opcode, String extras, String key, String value) {
      return new Packet(opcode, 0, 0, extras, key, value);
    }

    public Packet comparing(long expected) {
      return new Packet(opcode, status, expected, extras, key, value);
    }

    /// As a request.
    public String wire() {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      header.put((byte) 0x80).put((byte) opcode).putShort((short) key.length());
      header.put((byte) extras.length()).put((byte) 0).putShort((short) 0);
      header.putInt(extras.length() + key.length() + value.length()).putInt(0).putLong(version);
      return new String(header.array(), ISO_8859_1) + extras + key + value;
    }
  }

  private static final int HEADER_BYTES = 24;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final Duration SILENCE = Duration.ofMillis(200);

  private final Socket socket;
  private final InputStream input;

  public MemcachedSocket(int port) {
    this(Unchecked.get(() -> new Socket(InetAddress.getLoopbackAddress(), port)));
  }

  MemcachedSocket(Socket socket) {
    this.socket = socket;
    try {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      input = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Big-endian 32-bit numbers, as extras hold them.
  public static String ints(int... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    bytes.asIntBuffer().put(numbers);
    return new String(bytes.array(), ISO_8859_1);
  }

  public void send(String bytes) {
    Unchecked.run(() -> socket.getOutputStream().write(bytes.getBytes(ISO_8859_1)));
  }

  /// Sends lines, and returns the first line of the reply.
  public String call(String... lines) {
    send(String.join("\r\n", lines) + "\r\n");
    return readLine();
  }

  /// Sends lines, and returns every line that they are answered with.
  public List<String> converse(String... lines) {
    send(String.join("\r\n", lines) + "\r\nmn\r\n");
    return Stream.generate(this::readLine).takeWhile(line -> !line.equals("MN")).toList();
  }

  public Map<String, String> stats(String command) {
    var figures = new HashMap<String, String>();
    for (String line = call(command); !line.equals("END"); line = readLine()) {
      String[] words = line.split(" ", 3);
      figures.put(words[1], words[2]);
    }
    return figures;
  }

  public Packet call(Packet request) {
    send(request.wire());
    return readPacket();
  }

  public Packet readPacket() {
    ByteBuffer header = ByteBuffer.wrap(read(HEADER_BYTES).getBytes(ISO_8859_1));
    String extras = read(header.get(4));
    String key = read(header.getShort(2));
    String value = read(header.getInt(8) - extras.length() - key.length());
    return new Packet(
        header.get(1) & 0xFF, header.getShort(6), header.getLong(16), extras, key, value);
  }

  /// Without its CRLF.
  public String readLine() {
    var line = new StringBuilder();
    while (line.isEmpty() || line.charAt(line.length() - 1) != '\n') {
      line.append(read(1));
    }
    return line.substring(0, line.length() - 2);
  }

  public String read(int length) {
    byte[] bytes = Unchecked.get(() -> input.readNBytes(length));
    if (bytes.length < length) {
      throw new UncheckedIOException(new EOFException("the server has closed the connection"));
    }
    return new String(bytes, ISO_8859_1);
  }

  /// Whether the server closes the connection before it says anything more.
  public boolean isClosedNext() {
    return Unchecked.get(() -> {
      try {
        return input.read() < 0;
      } catch (SocketException reset) {
        return true;
      }
    });
  }

  public boolean staysSilent() {
    LockSupport.parkNanos(SILENCE.toNanos());
    return Unchecked.get(input::available) == 0;
  }

  @Override
  public void close() {
    Unchecked.run(socket::close);
  }
}
