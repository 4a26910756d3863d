package io.santoku.network.user;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/// What is kept of a password. Two are equal if they stand for the same password.
public final class PasswordDigest {
  private static final int SHA256_DIGITS = 64;

  private final byte[] sha256;
  private final byte @Nullable [] doubleSha1;

  private PasswordDigest(byte[] sha256, byte @Nullable [] doubleSha1) {
    this.sha256 = sha256;
    this.doubleSha1 = doubleSha1;
  }

  public static PasswordDigest of(byte[] password) {
    return new PasswordDigest(hash("SHA-256", password), hash("SHA-1", hash("SHA-1", password)));
  }

  /// Reads a SHA-256 in lower-case hex, or returns null.
  public static @Nullable PasswordDigest parse(String hex) {
    boolean isValid =
        hex.length() == SHA256_DIGITS
            && hex.chars().allMatch(digit -> HexFormat.isHexDigit(digit) && !isCapital(digit));
    return isValid ? new PasswordDigest(HexFormat.of().parseHex(hex), null) : null;
  }

  /// Without a SHA-256 that can be read, it shows one that no password has.
  public static PasswordDigest ofHashes(byte[] doubleSha1, String sha256Hex) {
    PasswordDigest parsed = parse(sha256Hex);
    return new PasswordDigest(
        parsed == null ? Arrays.copyOf(doubleSha1, SHA256_DIGITS / 2) : parsed.sha256,
        doubleSha1.clone());
  }

  public String sha256Hex() {
    return HexFormat.of().formatHex(sha256);
  }

  /// What a chap-sha1 login is checked against. Null if only the SHA-256 was ever given.
  public byte @Nullable [] doubleSha1() {
    return doubleSha1 == null ? null : doubleSha1.clone();
  }

  /// Takes as long for a near miss as for any other.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PasswordDigest digest && MessageDigest.isEqual(sha256, digest.sha256);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sha256);
  }

  @Override
  public String toString() {
    return "(hidden)";
  }

  /// Whether either hash is that of the password offered.
  boolean matches(PasswordDigest offered) {
    return equals(offered)
        || (doubleSha1 != null && MessageDigest.isEqual(doubleSha1, offered.doubleSha1));
  }

  private static boolean isCapital(int digit) {
    return digit >= 'A' && digit <= 'F';
  }

  private static byte[] hash(String algorithm, byte[] bytes) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has " + algorithm, e);
    }
  }
}
