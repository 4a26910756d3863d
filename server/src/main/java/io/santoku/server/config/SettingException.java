package io.santoku.server.config;

/// Settings that a server cannot start with. The message is one line for the user: where, then why.
public final class SettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /// @param origin such as `santoku.conf:12` or `command line`
  public SettingException(String origin, String cause) {
    super(origin + ": " + cause);
  }
}
