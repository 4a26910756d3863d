package io.santoku.wire;

import java.io.IOException;
import java.io.UncheckedIOException;

/// Turns an [IOException] into an [UncheckedIOException], so that lambdas can use clients.
public final class Unchecked {
  /// Input or output without a result.
  public interface Action {
    void run() throws IOException;
  }

  /// Input or output with a result.
  public interface Step<T> {
    T run() throws IOException;
  }

  private Unchecked() {}

  public static void run(Action action) {
    get(() -> {
      action.run();
      return null;
    });
  }

  public static <T> T get(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
