package io.santoku.redis.command;

import io.santoku.network.NetworkCounter;

/// Something that a user was not allowed.
///
/// @param object the name of the command, or the start of the key or channel
public record Denial(Reason reason, String user, String object) {
  /// The most that is kept of a name that a client chose.
  public static final int MAX_NAME_BYTES = 1024;

  public enum Reason {
    COMMAND(NetworkCounter.DENIED_COMMANDS),
    KEY(NetworkCounter.DENIED_KEYS),
    CHANNEL(NetworkCounter.DENIED_CHANNELS),
    AUTH(NetworkCounter.FAILED_LOGINS);

    private final NetworkCounter counter;

    Reason(NetworkCounter counter) {
      this.counter = counter;
    }

    public NetworkCounter counter() {
      return counter;
    }
  }

  /// Where the request came from.
  public enum Context {
    TOPLEVEL,
    /// It was about to be queued.
    MULTI,
    /// It had been queued, and was about to run.
    EXEC,
    LUA;

    /// Of a request that the client has just sent.
    public static Context of(Client client) {
      return client.queue() == null ? TOPLEVEL : MULTI;
    }
  }

  /// A login that has failed, under a name that may be of any length.
  public static Denial ofLogin(String user, String command) {
    return new Denial(
        Reason.AUTH, user.substring(0, Math.min(user.length(), MAX_NAME_BYTES)), command);
  }

  /// Redis's words for it, without an error code.
  public String explain(Context context) {
    return context == Context.EXEC ? explainInsideExec() : explainBriefly();
  }

  /// Names the key or channel too.
  public String explainFully() {
    return switch (reason) {
      case KEY -> "User " + user + " has no permissions to access the '" + object + "' key";
      case CHANNEL -> "User " + user + " has no permissions to access the '" + object + "' channel";
      case COMMAND, AUTH -> explainBriefly();
    };
  }

  private String explainBriefly() {
    return switch (reason) {
      case COMMAND -> "User " + user + " has no permissions to run the '" + object + "' command";
      case KEY -> "No permissions to access a key";
      case CHANNEL -> "No permissions to access a channel";
      case AUTH -> "invalid username-password pair or user is disabled.";
    };
  }

  private String explainInsideExec() {
    String change =
        "ACLs rules changed between the moment the transaction was accumulated and the EXEC call."
            + " This command is no longer allowed for the following reason: no permission to ";
    return switch (reason) {
      case COMMAND -> change + "execute the command or subcommand";
      case KEY -> change + "touch the specified keys";
      case CHANNEL -> change + "access one of the channels used as arguments";
      case AUTH -> explainBriefly();
    };
  }
}
