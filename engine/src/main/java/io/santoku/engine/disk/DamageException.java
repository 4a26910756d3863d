package io.santoku.engine.disk;

import java.io.IOException;

/// A file does not hold what was written to it.
public final class DamageException extends IOException {
  private static final long serialVersionUID = 1;

  public DamageException(String file, long offset, String problem) {
    super(file + " is damaged at offset " + offset + ": " + problem);
  }
}
