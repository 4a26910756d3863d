package io.santoku.server.tool;

/// A tool was given words that it cannot use. Nothing has been done.
final class UsageException extends Exception {
  private static final long serialVersionUID = 1;

  UsageException(String problem) {
    super(problem);
  }
}
