package io.santoku.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.network.LocalConnection;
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

  Commands(LocalClient client) {
    this.client = client;
  }

  /// An error reply refuses the request.
  public Answer run(Object... words) {
    return runAll(List.of(List.of(words))).getFirst();
  }

  /// As one pipeline. An error reply refuses the request, though the other commands have run.
  public List<Answer> runAll(List<? extends List<?>> commands) {
    List<Answer> answers = tryAll(commands);
    for (Answer answer : answers) {
      if (answer instanceof Answer.Refusal refusal) {
        throw ApiError.of(refusal);
      }
    }
    return answers;
  }

  /// As one pipeline, with error replies among the answers.
  public List<Answer> tryAll(List<? extends List<?>> commands) {
    try {
      return client.ask(commands.stream().map(Commands::encode).toList());
    } catch (LocalConnection.TooMuchOutputException tooLong) {
      throw new ApiError(413, tooLong.getMessage() + ", which is more than the console takes");
    } catch (SocketTimeoutException late) {
      throw new ApiError(504, late.getMessage() + ". A write may or may not have happened");
    } catch (IOException lost) {
      throw new ApiError(502, lost.getMessage() + ". A write may or may not have happened");
    }
  }

  void close() {
    client.close();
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
