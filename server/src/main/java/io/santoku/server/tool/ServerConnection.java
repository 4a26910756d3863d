package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.santoku.engine.durability.Failures;
import io.santoku.redis.client.Answer;
import io.santoku.redis.client.AnswerReader;
import io.santoku.redis.client.Requests;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Just enough of a Redis client to put a few questions to a server.
final class ServerConnection implements Closeable {
  private static final int TIMEOUT_SECONDS = 30;
  private static final Pattern MOVED = Pattern.compile("MOVED \\d+ (.+):(\\d{1,5})");
  private static final String PASSWORD_VARIABLE = "SANTOKU_PASSWORD";

  private final SocketChannel channel;
  private final AnswerReader answers;

  /// The command by which it has logged in, if any.
  private String @Nullable [] login;

  private ServerConnection(SocketChannel channel) {
    this.channel = channel;
    this.answers = new AnswerReader(new BufferedInputStream(Channels.newInputStream(channel)));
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
  @Nullable ServerConnection follow(Answer reply) throws IOException {
    Matcher moved = reply instanceof Answer.Refusal refusal ? MOVED.matcher(refusal.line()) : null;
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

  /// An error reply is thrown, as is the lack of a reply in time.
  Answer ask(String... command) throws IOException {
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

  /// Waits for as long as it takes. An error reply is thrown.
  Answer askPatiently(String... command) throws IOException {
    Answer reply = exchange(command);
    if (reply instanceof Answer.Refusal refusal) {
      throw new IOException("The server refused " + command[0] + ": " + refusal.line());
    }
    return reply;
  }

  /// Gives any reply, even an error.
  Answer exchange(String... command) throws IOException {
    Channels.newOutputStream(channel)
        .write(Requests.encode(Stream.of(command).map(word -> word.getBytes(UTF_8)).toList()));
    return answers.read();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
