package io.santoku.fuzz;

import io.santoku.engine.disk.DataFile;
import java.io.IOException;

/// A log that starts from an empty store.
final class LogTarget extends DataFileFuzzing {
  LogTarget() throws IOException {
    super(DataFile.log(1));
  }
}
