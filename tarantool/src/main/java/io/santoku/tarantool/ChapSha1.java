package io.santoku.tarantool;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/// Tarantool's login, in which the client proves its password without sending it:
///
///     scramble = sha1(password) xor sha1(salt, sha1(sha1(password)))
public final class ChapSha1 {
  public static final String NAME = "chap-sha1";
  static final int BYTES = 20;

  private ChapSha1() {}

  public static byte[] scramble(byte[] salt, byte[] password) {
    byte[] once = sha1().digest(password);
    return masked(once, salt, sha1().digest(once));
  }

  static boolean proves(byte[] scramble, byte[] salt, byte[] doubleSha1) {
    return MessageDigest.isEqual(sha1().digest(masked(scramble, salt, doubleSha1)), doubleSha1);
  }

  private static byte[] masked(byte[] bytes, byte[] salt, byte[] doubleSha1) {
    MessageDigest sha1 = sha1();
    sha1.update(salt, 0, BYTES);
    byte[] result = sha1.digest(doubleSha1);
    for (int i = 0; i < BYTES; i++) {
      result[i] ^= bytes[i];
    }
    return result;
  }

  private static MessageDigest sha1() {
    try {
      return MessageDigest.getInstance("SHA-1");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-1", e);
    }
  }
}
