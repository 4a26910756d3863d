package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.santoku.engine.durability.Failures;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Just enough of a Redis client to put a few questions to a server. A reply is given as its
/// strings, and an error reply is thrown.
final class ServerConnection implements Closeable {
  private static final int TIMEOUT_SECONDS = 30;
  private static final Pattern MOVED = Pattern.compile("MOVED \\d+ (.+):(\\d{1,5})");
  private static final String PASSWORD_VARIABLE = "SANTOKU_PASSWORD";

  private final SocketChannel channel;
  private final ReplyReader replies;

  /// The command by which it has logged in, if any.
  private String @Nullable [] login;

  private ServerConnection(SocketChannel channel) {
    this.channel = channel;
    this.replies = new ReplyReader(new BufferedInputStream(Channels.newInputStream(channel)));
  }

  static ServerConnection open(SocketAddress address) throws IOException {
    try {
      return new ServerConnection(SocketChannel.open(address));
    } catch (IOException e) {
      throw new IOException("Cannot connect to " + address + ": " + Failures.describe(e), e);
    }
  }

  /// With the password in the environment. Without that and a user, it does nothing.
  void logIn(@Nullable String user, Map<String, String> environment) throws IOException {
    String password = environment.getOrDefault(PASSWORD_VARIABLE, "");
    if (user != null || !password.isEmpty()) {
      login = new String[] {"AUTH", user == null ? "default" : user, password};
      ask(login);
    }
  }

  /// A connection, as the same user, to the node that a cluster's `MOVED` names. Null for any other
  /// reply.
  @Nullable ServerConnection follow(@Nullable Object reply) throws IOException {
    Matcher moved =
        reply instanceof ReplyReader.Refusal refusal ? MOVED.matcher(refusal.text()) : null;
    if (moved == null || !moved.matches()) {
      return null;
    }
    ServerConnection other =
        open(new InetSocketAddress(moved.group(1), Integer.parseInt(moved.group(2))));
    try {
      if (login != null) {
        other.ask(login);
      }
      return other;
    } catch (IOException e) {
      other.close();
      throw e;
    }
  }

  List<String> ask(String... command) throws IOException {
    return texts(askForTree(command));
  }

  /// Gives a reply that is not an error as [ReplyReader] does.
  @Nullable Object askForTree(String... command) throws IOException {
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
      return unlessRefused(command);
    } catch (ClosedChannelException e) {
      throw new IOException("No reply to " + command[0] + " in " + TIMEOUT_SECONDS + " seconds", e);
    } finally {
      timer.cancel(false);
    }
  }

  /// Waits for as long as it takes.
  List<String> askPatiently(String... command) throws IOException {
    return texts(unlessRefused(command));
  }

  private @Nullable Object unlessRefused(String... command) throws IOException {
    Object reply = exchange(command);
    if (reply instanceof ReplyReader.Refusal refusal) {
      throw new IOException("The server refused " + command[0] + ": " + refusal.text());
    }
    return reply;
  }

  private static List<String> texts(@Nullable Object reply) {
    List<?> elements = reply instanceof List<?> list ? list : Collections.singletonList(reply);
    return elements.stream()
        .map(each -> each instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(each))
        .toList();
  }

  /// Gives any reply, even an error, as [ReplyReader] does.
  @Nullable Object exchange(String... command) throws IOException {
    var request = new StringBuilder("*" + command.length + "\r\n");
    for (String word : command) {
      request.append('$').append(word.getBytes(UTF_8).length).append("\r\n" + word + "\r\n");
    }
    Channels.newOutputStream(channel).write(request.toString().getBytes(UTF_8));
    return replies.read();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
