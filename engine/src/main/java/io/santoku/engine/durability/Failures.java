package io.santoku.engine.durability;

import java.nio.file.FileSystemException;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/// Failures, in words for a log or a client.
public final class Failures {
  private Failures() {}

  /// What a future has failed with, without the exception that carried it.
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean isWrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return isWrapper && cause != null ? cause : failure;
  }

  public static String describe(Throwable failure) {
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      // These say what went wrong by their class alone.
      String kind = failure.getClass().getSimpleName().replace("Exception", "");
      return file.getFile()
          + ": "
          + kind.replaceAll("(?<=.)([A-Z])", " $1").toLowerCase(Locale.ROOT);
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }
}
