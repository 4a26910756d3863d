package io.santoku.engine.durability;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Shows a visitor the records that recovery would apply on top of a snapshot.
final class LogScan {
  private LogScan() {}

  /// Without a snapshot, the logs must start from an empty store. It throws at the first damage.
  /// Returns the position reached.
  static long run(
      Disk disk,
      Allocator allocator,
      @Nullable FileHeader snapshot,
      List<DataFile> logs,
      RecordReader.Visitor visitor)
      throws IOException {
    LogReader.DamageHandler stop =
        (_, damage) -> {
          throw damage;
        };
    var reader =
        new LogReader(disk, allocator, snapshot == null ? 0 : snapshot.position(), stop, _ -> {});
    boolean more = true;
    for (int i = 0; more && i < logs.size(); i++) {
      more = reader.read(logs.get(i), logs.subList(i + 1, logs.size()), visitor);
    }
    return reader.position();
  }
}
