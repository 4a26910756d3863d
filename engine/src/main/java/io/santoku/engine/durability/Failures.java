package io.santoku.engine.durability;

import java.nio.file.FileSystemException;
import java.util.Locale;

/// Failures of the disk, in words for a log or a client.
public final class Failures {
  private Failures() {}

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
