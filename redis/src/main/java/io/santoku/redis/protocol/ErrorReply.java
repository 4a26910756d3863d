package io.santoku.redis.protocol;

import java.util.Locale;

/// Refuses a command. It is thrown before the command has changed anything or begun its reply.
public final class ErrorReply extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// The text starts with its code, such as `ERR`.
  public ErrorReply(String text) {
    super(text, null, false, false);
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

  public String text() {
    return String.valueOf(getMessage());
  }
}
