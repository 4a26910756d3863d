package io.santoku.memcached.request;

/// An error, as each protocol tells it.
///
/// @param line for the text protocol; empty to say nothing
/// @param message for the binary one, beside the status
public record Failure(String line, Status status, String message) {
  public static final Failure UNKNOWN_COMMAND = new Failure("ERROR", Status.UNKNOWN_COMMAND);
  public static final Failure UNKNOWN_STATISTICS = new Failure("ERROR", Status.NOT_FOUND);
  public static final Failure MALFORMED = malformed("bad command line format");
  public static final Failure TOO_LARGE =
      new Failure("SERVER_ERROR object too large for cache", Status.TOO_LARGE);
  public static final Failure NO_MEMORY =
      new Failure("SERVER_ERROR out of memory storing object", Status.NO_MEMORY);
  public static final Failure NOT_A_NUMBER =
      new Failure(
          "CLIENT_ERROR cannot increment or decrement non-numeric value", Status.NOT_A_NUMBER);
  public static final Failure NOT_LOGGED_IN =
      new Failure("CLIENT_ERROR unauthenticated", Status.NOT_ALLOWED);
  public static final Failure WRONG_PASSWORD =
      new Failure("CLIENT_ERROR authentication failure", Status.NOT_ALLOWED);
  public static final Failure MALFORMED_CREDENTIALS =
      new Failure("CLIENT_ERROR bad authentication token format", Status.NOT_ALLOWED);

  /// For input that is not meant for this server at all.
  public static final Failure FOREIGN = new Failure("", Status.INVALID);

  private Failure(String line, Status status) {
    this(line, status, status.message());
  }

  public static Failure malformed(String reason) {
    return new Failure("CLIENT_ERROR " + reason, Status.INVALID);
  }

  public static Failure notAllowed(String reason) {
    return new Failure("CLIENT_ERROR " + oneLine(reason), Status.NOT_ALLOWED, reason);
  }

  public static Failure unavailable(String reason) {
    return new Failure("SERVER_ERROR " + oneLine(reason), Status.TEMPORARY_FAILURE, reason);
  }

  /// For a write that may have run. Its status is not one that invites a client to try again.
  public static Failure inDoubt(String reason) {
    String message = "the outcome is unknown: " + oneLine(reason);
    return new Failure("SERVER_ERROR " + message, Status.INTERNAL_ERROR, message);
  }

  private static String oneLine(String text) {
    return text.replace('\r', ' ').replace('\n', ' ');
  }
}
