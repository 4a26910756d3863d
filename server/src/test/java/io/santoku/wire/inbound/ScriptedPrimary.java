package io.santoku.wire.inbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/// A primary on loopback that sends what a test tells it to.
final class ScriptedPrimary implements AutoCloseable {
  static final String HISTORY = "a".repeat(40);

  private static final int PATIENCE_MILLIS = 30_000;

  private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
  private Socket socket = new Socket();
  private long offset;

  ScriptedPrimary() throws IOException {
    listener.setSoTimeout(PATIENCE_MILLIS);
  }

  int port() {
    return listener.getLocalPort();
  }

  long offset() {
    return offset;
  }

  /// Drops any replica and takes the next. Returns its requests up to `PSYNC`, which is unanswered.
  List<String> accept() throws IOException {
    socket.close();
    socket = listener.accept();
    socket.setSoTimeout(PATIENCE_MILLIS);
    var requests = new ArrayList<>(List.of(read()));
    while (!requests.getLast().startsWith("PSYNC")) {
      sendRaw("+OK\r\n");
      requests.add(read());
    }
    return requests;
  }

  void beginFullSync() throws IOException {
    offset = 1_000;
    sendRaw("\n+FULLRESYNC " + HISTORY + " " + offset + "\r\n\n\n");
  }

  void fullSync(String rdb) throws IOException {
    beginFullSync();
    sendRaw("$" + rdb.length() + "\r\n" + rdb);
  }

  void send(Object... command) throws IOException {
    String bytes = RespClient.encode(command);
    offset += bytes.length();
    sendRaw(bytes);
  }

  void sendRaw(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  /// Returns when the replica has acknowledged all that was sent.
  void awaitReplica() throws IOException {
    send("REPLCONF", "GETACK", "*");
    for (String heard = read(); !heard.equals("REPLCONF ACK " + offset); heard = read()) {
      assertThat(heard).startsWith("REPLCONF ACK ");
    }
  }

  @Override
  public void close() throws IOException {
    try (listener) {
      socket.close();
    }
  }

  private String read() throws IOException {
    var words = new ArrayList<String>();
    for (int left = Integer.parseInt(readLine().substring(1)); left > 0; left--) {
      readLine();
      words.add(readLine());
    }
    return String.join(" ", words);
  }

  private String readLine() throws IOException {
    var line = new StringBuilder();
    while (line.indexOf("\r\n") < 0) {
      int next = socket.getInputStream().read();
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
