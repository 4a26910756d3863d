package io.santoku.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// A replica's end of the link, which applies nothing and shows the test all that it is sent.
public final class ReplicaSocket implements AutoCloseable {
  private static final int MAX_PINGS_AWAITED = 3;

  private final Transport transport;
  private String id = "?";
  private long offset;

  public ReplicaSocket(int port) throws IOException {
    transport = new PlainTransport(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  public String id() {
    return id;
  }

  /// How many bytes of the history it has read.
  public long offset() {
    return offset;
  }

  public void send(Object... command) throws IOException {
    transport.write(RespClient.encode(command).getBytes(ISO_8859_1));
  }

  /// Returns the first line of the reply that is not empty.
  public String call(Object... command) throws IOException {
    send(command);
    return line();
  }

  /// Asks for everything, and returns the snapshot.
  public String synchronize() throws IOException {
    String[] reply = call("PSYNC", "?", -1).split(" ", -1);
    assertThat(reply[0]).isEqualTo("+FULLRESYNC");
    id = reply[1];
    offset = Long.parseLong(reply[2]);
    return snapshotAfter(line());
  }

  public String snapshotAfter(String header) throws IOException {
    assertThat(header).startsWith("$");
    return new String(transport.readNBytes(Integer.parseInt(header.substring(1))), ISO_8859_1);
  }

  /// Asks to go on where another has stopped.
  public String resume(ReplicaSocket earlier) throws IOException {
    id = earlier.id;
    offset = earlier.offset;
    return call("PSYNC", id, offset + 1);
  }

  /// The next command, which may be a ping.
  public List<String> nextOrPing() throws IOException {
    Resp command = Resp.read(transport);
    offset += command.wire().length();
    return command.texts();
  }

  /// The next commands other than pings, each with spaces between its words. There are fewer if
  /// only pings come.
  public List<String> next(int count) throws IOException {
    var commands = new ArrayList<String>();
    for (int pings = 0; commands.size() < count && pings < MAX_PINGS_AWAITED; ) {
      commands.add(String.join(" ", nextOrPing()));
      pings += commands.remove("PING") ? 1 : 0;
    }
    return commands;
  }

  public boolean staysSilentFor(Duration duration) throws IOException {
    return transport.staysSilentFor(duration);
  }

  @Override
  public void close() throws IOException {
    transport.close();
  }

  public int readByte() throws IOException {
    return transport.read();
  }

  /// The next that is not empty.
  public String line() throws IOException {
    var line = new StringBuilder();
    for (int next = transport.read(); next != '\n' || line.isEmpty(); next = transport.read()) {
      if (next < 0) {
        throw new EOFException("Closed by the server after " + line);
      } else if (next != '\n') {
        line.append((char) next);
      }
    }
    return line.toString().strip();
  }
}
