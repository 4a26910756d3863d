package io.santoku.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.console.http.MemoryBudget;
import io.santoku.redis.client.Answer;
import io.santoku.redis.client.LocalClient;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.List;

/// Runs Redis commands as the caller, on a connection that lasts for one request. It is the
/// console's way to the data, which is why the console can do nothing that its user could not.
///
/// A word is [Bytes], a `byte[]`, or anything else as its text.
public final class Commands {
  private final LocalClient client;
  private final ReplyMeter meter;

  Commands(LocalClient client, ReplyMeter meter) {
    this.client = client;
    this.meter = meter;
  }

  /// An error reply refuses the request.
  public Answer run(Object... words) {
    return runAll(List.of(List.of(words))).getFirst();
  }

  /// The answer may be an error reply.
  public Answer attempt(Object... words) {
    return tryAll(List.of(List.of(words))).getFirst();
  }

  /// As one pipeline. An error reply refuses the request, though the other commands have run.
  public List<Answer> runAll(List<? extends List<?>> commands) {
    return tryAll(commands).stream().map(Replies::accepted).toList();
  }

  /// As one pipeline, with error replies among the answers.
  public List<Answer> tryAll(List<? extends List<?>> commands) {
    try {
      return client.ask(commands.stream().map(Commands::encode).toList());
    } catch (IOException failure) {
      close(); // Whatever came next would be taken for the reply to another command.
      throw switch (failure) {
        case MemoryBudget.Shortage shortage -> ApiError.replyDropped(shortage);
        case ReplyMeter.Overflow _ -> ApiError.replyLost(ApiError.TOO_LARGE, failure);
        case SocketTimeoutException _ -> ApiError.replyLost(504, failure);
        default -> ApiError.replyLost(502, failure);
      };
    }
  }

  void close() {
    client.close();
    meter.close();
  }

  private static List<byte[]> encode(List<?> words) {
    return words.stream().map(Commands::encodeWord).toList();
  }

  private static byte[] encodeWord(Object word) {
    return switch (word) {
      case Bytes bytes -> bytes.content();
      case byte[] bytes -> bytes;
      default -> word.toString().getBytes(UTF_8);
    };
  }
}
