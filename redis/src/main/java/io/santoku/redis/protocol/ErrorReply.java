package io.santoku.redis.protocol;

import java.util.Locale;

/// Refuses a command. It is thrown before the command has changed anything or begun its reply.
public final class ErrorReply extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean isCounted;

  /// The text starts with its code, such as `ERR`.
  public ErrorReply(String text) {
    this(text, false);
  }

  /// A script passes on errors that the statistics have counted already.
  public ErrorReply(String text, boolean isCounted) {
    super(text, null, false, false);
    this.isCounted = isCounted;
  }

  public static ErrorReply overMaxMemory() {
    return new ErrorReply("OOM command not allowed when used memory > 'maxmemory'.");
  }

  public static ErrorReply diskFailure(String reason) {
    return new ErrorReply(
        "MISCONF Errors writing to disk, so writes are refused for now: " + reason);
  }

  public static ErrorReply readOnlyReplica() {
    return new ErrorReply("READONLY You can't write against a read only replica.");
  }

  public static ErrorReply staleReplica() {
    return new ErrorReply(
        "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.");
  }

  public static ErrorReply loading() {
    return new ErrorReply("LOADING Redis is loading the dataset in memory");
  }

  public static ErrorReply syntax() {
    return new ErrorReply("ERR syntax error");
  }

  public static ErrorReply notAnInteger() {
    return new ErrorReply("ERR value is not an integer or out of range");
  }

  public static ErrorReply wrongArity(String command) {
    return new ErrorReply("ERR wrong number of arguments for '" + command + "' command");
  }

  /// For a subcommand whose arguments pass its arity, and are too many all the same.
  public static ErrorReply wrongSubcommandUse(Request request) {
    return new ErrorReply(
        "ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP."
            .formatted(request.excerpt(1), request.text(0).toUpperCase(Locale.ROOT)));
  }

  public boolean isCounted() {
    return isCounted;
  }

  public String text() {
    return String.valueOf(getMessage());
  }
}
