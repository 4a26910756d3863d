package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.santoku.engine.durability.Failures;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;

/// Just enough of a Redis client to put a few questions to a server. A reply is given as its
/// strings, and an error reply is thrown.
final class ServerConnection implements Closeable {
  private static final int TIMEOUT_SECONDS = 30;
  private static final int MAX_LINE_BYTES = 64 << 10;

  private final SocketChannel channel;
  private final InputStream input;

  private ServerConnection(SocketChannel channel) {
    this.channel = channel;
    this.input = new BufferedInputStream(Channels.newInputStream(channel));
  }

  static ServerConnection open(SocketAddress address) throws IOException {
    try {
      return new ServerConnection(SocketChannel.open(address));
    } catch (IOException e) {
      throw new IOException("Cannot connect to " + address + ": " + Failures.describe(e), e);
    }
  }

  List<String> ask(String... command) throws IOException {
    // A Unix socket's channel has no read timeout, but closing it ends the read.
    Future<?> timer =
        ForkJoinPool.commonPool()
            .schedule(
                () -> {
                  close();
                  return null;
                },
                TIMEOUT_SECONDS,
                SECONDS);
    try {
      return askPatiently(command);
    } catch (ClosedChannelException e) {
      throw new IOException("No reply to " + command[0] + " in " + TIMEOUT_SECONDS + " seconds", e);
    } finally {
      timer.cancel(false);
    }
  }

  /// Waits for as long as it takes.
  List<String> askPatiently(String... command) throws IOException {
    var request = new StringBuilder("*" + command.length + "\r\n");
    for (String word : command) {
      request.append('$').append(word.getBytes(UTF_8).length).append("\r\n" + word + "\r\n");
    }
    Channels.newOutputStream(channel).write(request.toString().getBytes(UTF_8));

    String line = readLine();
    if (line.startsWith("-")) {
      throw new IOException("The server refused " + command[0] + ": " + line.substring(1));
    }
    if (!line.startsWith("*")) {
      return List.of(readString(line));
    }
    var strings = new ArrayList<String>();
    for (int left = lengthIn(line); left > 0; left--) {
      strings.add(readString(readLine()));
    }
    return List.copyOf(strings);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private String readString(String firstLine) throws IOException {
    if (firstLine.startsWith("+")) {
      return firstLine.substring(1);
    }
    String text = new String(input.readNBytes(lengthIn(firstLine)), UTF_8);
    readLine();
    return text;
  }

  private String readLine() throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new IOException("The server closed the connection");
      }
      if (line.size() == MAX_LINE_BYTES) {
        throw notRedis();
      }
      line.write(next);
    }
    return line.toString(UTF_8).stripTrailing();
  }

  private static int lengthIn(String line) throws IOException {
    if (!line.matches("[$*][0-9]{1,6}")) {
      throw notRedis();
    }
    return Integer.parseInt(line.substring(1));
  }

  private static IOException notRedis() {
    return new IOException("The server does not speak the Redis protocol");
  }
}
