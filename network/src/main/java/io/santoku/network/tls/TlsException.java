package io.santoku.network.tls;

import java.io.IOException;
import java.nio.file.Path;

/// Options that cannot be honoured. It never has a cause, because a parser's own messages may quote
/// the file, and that can be any file that the server may read.
public final class TlsException extends IOException {
  private static final long serialVersionUID = 1;

  public TlsException(String problem) {
    super(problem);
  }

  TlsException(Path file, String problem) {
    super(file + ": " + problem);
  }
}
