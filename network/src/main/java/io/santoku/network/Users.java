package io.santoku.network;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/// Who may use the server, through any door. There is one user, who may have a password.
/// Thread-safe.
public final class Users {
  public static final String DEFAULT_USER = "default";

  private volatile byte @Nullable [] passwordDigest;

  /// An empty password means that none is needed.
  public void setDefaultPassword(byte[] password) {
    passwordDigest = password.length == 0 ? null : digest(password);
  }

  public boolean requiresLogin() {
    return passwordDigest != null;
  }

  /// Takes as long for a near miss as for any other wrong password.
  public boolean accepts(String user, byte[] password) {
    byte[] expected = passwordDigest;
    return user.equals(DEFAULT_USER)
        && (expected == null || MessageDigest.isEqual(expected, digest(password)));
  }

  private static byte[] digest(byte[] password) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(password);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
