package io.santoku.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;

/// A blocking Redis client that hides nothing: errors are replies like any other, and nothing is
/// sent that the test did not ask for. For one thread at a time.
///
/// ```java
/// assertThat(client.call("GET", "k")).isEqualTo("$1\r\nv\r\n");
/// assertThat(client.query("KEYS", "*").texts()).containsExactly("k");
/// ```
///
/// Strings hold one byte a character, as in [Resp]. An argument is a `byte[]`, a list or [Command]
/// of arguments, or else stands for its `toString`. A broken or silent connection throws
/// [UncheckedIOException].
public final class RespClient implements AutoCloseable {
  private final Transport transport;

  private RespClient(Transport transport) {
    this.transport = transport;
  }

  private RespClient(SocketAddress address) {
    this(Unchecked.get(() -> new PlainTransport(address)));
  }

  public static RespClient over(SSLSocket socket) {
    return new RespClient(new TlsTransport(socket));
  }

  /// Connects to a port on loopback.
  public static RespClient connect(int port) {
    return new RespClient(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  public static RespClient connect(Path unixSocket) {
    return new RespClient(UnixDomainSocketAddress.of(unixSocket));
  }

  /// The bytes that [#send] would write.
  public static String encode(Object... command) {
    var words = new ArrayList<Resp>();
    addWords(Arrays.asList(command), words);
    return Resp.array(words).wire();
  }

  /// Switches to RESP3.
  public RespClient resp3() {
    Resp greeting = query("HELLO", 3);
    if (greeting.isError()) {
      throw new IllegalStateException("HELLO 3 failed: " + greeting);
    }
    return this;
  }

  /// Sets how long a read or write may make no progress; 30 seconds at first.
  public RespClient timeout(Duration timeout) {
    transport.timeout = timeout;
    return this;
  }

  /// Runs a command and returns the bytes of its reply.
  public String call(Object... command) {
    return query(command).wire();
  }

  /// Runs a command and returns its parsed reply.
  public Resp query(Object... command) {
    send(command);
    return read();
  }

  /// Writes all the commands at once, then reads their replies.
  public List<Resp> pipeline(List<? extends List<?>> commands) {
    var requests = new StringBuilder();
    commands.forEach(command -> requests.append(encode(command)));
    sendRaw(requests.toString());
    return read(commands.size());
  }

  /// Writes a command without waiting for its reply.
  public void send(Object... command) {
    sendRaw(encode(command));
  }

  public void sendRaw(String bytes) {
    if (bytes.chars().anyMatch(character -> character > 0xff)) {
      throw new IllegalArgumentException("Pass text beyond ISO 8859-1 as a byte[]");
    }
    sendRaw(bytes.getBytes(ISO_8859_1));
  }

  public void sendRaw(byte[] bytes) {
    Unchecked.run(() -> transport.write(bytes));
  }

  public Resp read() {
    return Unchecked.get(() -> Resp.read(transport));
  }

  public List<Resp> read(int count) {
    return Stream.generate(this::read).limit(count).toList();
  }

  /// Waits for the server to close the connection, and returns all that it sent before.
  public String readUntilClosed() {
    return Unchecked.get(() -> {
      var bytes = new StringBuilder();
      try {
        for (int next = transport.read(); next >= 0; next = transport.read()) {
          bytes.append((char) next);
        }
      } catch (SocketException | SSLException expected) {
        // A server that closes with input unread resets the connection instead of ending it.
      }
      return bytes.toString();
    });
  }

  /// Whether the server neither sends anything nor closes for that long. Consumes nothing.
  public boolean staysSilentFor(Duration duration) {
    return Unchecked.get(() -> transport.staysSilentFor(duration));
  }

  /// Tells the server that no more requests will come. Replies can still be read.
  public void shutdownOutput() {
    Unchecked.run(transport::shutdownOutput);
  }

  @Override
  public void close() {
    Unchecked.run(transport::close);
  }

  private static void addWords(Object argument, List<Resp> words) {
    switch (argument) {
      case List<?> list -> list.forEach(element -> addWords(element, words));
      case Command command -> addWords(command.words(), words);
      case byte[] bytes -> words.add(Resp.bulk(new String(bytes, ISO_8859_1)));
      default -> words.add(Resp.bulk(argument.toString()));
    }
  }
}
