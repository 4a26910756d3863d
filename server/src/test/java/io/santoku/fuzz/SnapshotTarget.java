package io.santoku.fuzz;

import io.santoku.engine.disk.DataFile;
import java.io.IOException;

/// A snapshot that no log follows.
final class SnapshotTarget extends DataFileFuzzing {
  SnapshotTarget() throws IOException {
    super(DataFile.snapshot(2));
  }
}
