package io.santoku.cluster.member;

import io.santoku.engine.Store;
import java.io.IOException;

/// What a directory held before its server was given a set.
public interface FormerData {
  /// Takes a store that nobody else uses.
  interface Reader {
    void read(Store store) throws IOException;
  }

  /// Loads it, if there is any, and lends it to `reader`. It stays on the disk.
  void lend(Reader reader) throws IOException;
}
