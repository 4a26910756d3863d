package io.santoku.redis.inbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.redis.client.Requests;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// One connection to a primary, as its replica. One thread reads; any may write, or close it.
final class PrimaryConnection implements Closeable {
  /// A place in what a primary has sent to its replicas.
  ///
  /// @param history the ID under which it counts, which it calls its replication ID
  record Place(String history, long offset) {
    static final Place NOWHERE = new Place("?", -1);
  }

  /// The answer to `PSYNC`.
  ///
  /// @param isFull whether a copy of all the data comes first
  record Start(Place place, boolean isFull) {}

  private static final int CHUNK_BYTES = 64 << 10;
  private static final int MAX_LINE_BYTES = 4 << 10;
  private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\w{40}) ([0-9]{1,18})");
  private static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\w{40}))?");
  private static final Pattern COPY = Pattern.compile("\\$(?:([0-9]{1,18})|EOF:(.{40}))");

  private final Socket socket = new Socket();
  private InputStream input = InputStream.nullInputStream();
  private OutputStream output = OutputStream.nullOutputStream();

  void open(InetSocketAddress primary, LinkOptions options) throws IOException {
    int timeoutMillis = (int) Math.min(options.timeout().toMillis(), Integer.MAX_VALUE);
    var resolved = new InetSocketAddress(primary.getHostString(), primary.getPort());
    if (resolved.isUnresolved()) {
      throw new UnknownHostException("its name is not known");
    }
    socket.connect(resolved, timeoutMillis);
    socket.setSoTimeout(timeoutMillis);
    socket.setTcpNoDelay(true);
    Socket secured = options.secure(socket);
    input = new BufferedInputStream(secured.getInputStream(), CHUNK_BYTES);
    output = secured.getOutputStream();

    List<byte[]> credentials = options.credentials();
    if (!credentials.isEmpty()) {
      Stream<String> words = credentials.stream().map(word -> new String(word, ISO_8859_1));
      String reply = ask(Stream.concat(Stream.of("AUTH"), words).toArray(String[]::new));
      if (!reply.startsWith("+")) {
        throw refusal("AUTH", reply);
      }
    }
    // An old server may know neither, and works without.
    ask("REPLCONF", "listening-port", Integer.toString(options.announcedPort()));
    ask("REPLCONF", "capa", "eof", "capa", "psync2");
    // Valkey refuses to send fields' deadlines to a replica that it takes for older than this.
    ask("REPLCONF", "version", "9.0.0");
  }

  Start resume(Place from) throws IOException {
    long wanted = from.equals(Place.NOWHERE) ? from.offset : from.offset + 1;
    String reply = ask("PSYNC", from.history, Long.toString(wanted));
    Matcher full = FULL.matcher(reply);
    Matcher partial = PARTIAL.matcher(reply);
    if (full.matches()) {
      return new Start(new Place(full.group(1), Long.parseLong(full.group(2))), true);
    } else if (partial.matches() && !from.equals(Place.NOWHERE)) {
      String history = Objects.requireNonNullElse(partial.group(1), from.history);
      return new Start(new Place(history, from.offset), false);
    }
    throw refusal("PSYNC", reply);
  }

  /// Passes on the RDB file of a full sync, which has either a length before it, or a random mark
  /// before and after.
  void receiveCopy(OutputStream file) throws IOException {
    String line = readLine();
    Matcher header = COPY.matcher(line);
    if (!header.matches()) {
      throw refusal("PSYNC", line);
    } else if (header.group(1) == null) {
      copyUntil(header.group(2).getBytes(ISO_8859_1), file);
      return;
    }
    var chunk = new byte[CHUNK_BYTES];
    for (long left = Long.parseLong(header.group(1)); left > 0; ) {
      int count = read(chunk, 0, (int) Math.min(left, CHUNK_BYTES));
      file.write(chunk, 0, count);
      left -= count;
    }
  }

  InputStream commands() {
    return input;
  }

  void acknowledge(long offset) throws IOException {
    send("REPLCONF", "ACK", Long.toString(offset));
  }

  /// Shows that a replica which has nothing to acknowledge yet is still there.
  void showLife() throws IOException {
    write(new byte[] {'\n'});
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // It is closed all the same.
    }
  }

  private void copyUntil(byte[] mark, OutputStream file) throws IOException {
    var chunk = new byte[CHUNK_BYTES];
    for (int kept = 0; ; ) {
      input.mark(CHUNK_BYTES);
      int end = kept + read(chunk, kept, CHUNK_BYTES - kept);
      int at = 0;
      for (; at + mark.length <= end; at++) {
        if (chunk[at] == mark[0]
            && Arrays.equals(chunk, at, at + mark.length, mark, 0, mark.length)) {
          file.write(chunk, 0, at);
          input.reset();
          input.skipNBytes(at + mark.length - kept);
          return;
        }
      }
      file.write(chunk, 0, at);
      kept = end - at;
      System.arraycopy(chunk, at, chunk, 0, kept);
    }
  }

  private int read(byte[] into, int offset, int length) throws IOException {
    int count = input.read(into, offset, length);
    if (count < 0) {
      throw closed();
    }
    return count;
  }

  static EOFException closed() {
    return new EOFException("it has closed the connection");
  }

  private String ask(String... words) throws IOException {
    send(words);
    return readLine();
  }

  private void send(String... words) throws IOException {
    write(Requests.encode(Stream.of(words).map(word -> word.getBytes(ISO_8859_1)).toList()));
  }

  private synchronized void write(byte[] bytes) throws IOException {
    output.write(bytes);
    output.flush();
  }

  /// A primary sends empty lines while it prepares its copy.
  private String readLine() throws IOException {
    var line = new StringBuilder();
    for (int next = input.read(); next != '\n' || line.isEmpty(); next = input.read()) {
      if (next < 0) {
        throw closed();
      } else if (line.length() == MAX_LINE_BYTES) {
        throw new IOException("it does not answer as Redis does");
      } else if (next != '\r' && next != '\n') {
        line.append((char) next);
      }
    }
    return line.toString();
  }

  private static IOException refusal(String command, String reply) {
    return new IOException(
        "it answers " + command + " with " + UnusableDataException.printable(reply));
  }
}
