package io.santoku.console.api;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/// The hash by which the console names a script or a value.
public final class Sha256 {
  private Sha256() {}

  public static byte[] of(byte[] content) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(content);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every Java platform has SHA-256", e);
    }
  }
}
