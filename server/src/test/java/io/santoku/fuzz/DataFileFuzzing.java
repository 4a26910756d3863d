package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Inspection;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;

/// One of our own files, through inspection and recovery. Each gives the data or a clear refusal,
/// and they agree on which. [DataFileInput] says what an input is.
abstract class DataFileFuzzing implements FuzzTarget {
  private final DataFile file;
  private final List<byte[]> seeds;

  DataFileFuzzing(DataFile file) throws IOException {
    this.file = file;
    try (var scratch = Scratch.create()) {
      try (var server = ServerUnderTest.start("dir " + scratch.path(), "appendonly yes")) {
        RespClient client = server.connect();
        SampleWrites.sendTo(client);
        client.call("SAVE");
      }
      seeds = DataFileInput.seedsFrom(Files.readAllBytes(scratch.path().resolve(file.name())));
    }
  }

  @Override
  public List<byte[]> seeds() {
    return seeds;
  }

  @Override
  public List<String> words() {
    return List.of(DataFileInput.SEPARATOR);
  }

  @Override
  public void run(byte[] bytes) throws IOException {
    if (bytes.length == 0) {
      return;
    }
    var input = DataFileInput.of(bytes);
    try (var scratch = Scratch.create()) {
      Disk disk = new LocalDisk(scratch.path());
      input.writeTo(disk, file);
      boolean looksSound = looksSound(disk);
      try {
        Recoveries.load(disk, input.isForced());
      } catch (IOException refusal) {
        Recoveries.requireNoLeak(refusal);
        assertThat(refusal.getMessage()).containsPattern("santoku-0|'databases' is only");
        if (looksSound && !refusal.getMessage().contains("'databases' is only")) {
          throw new AssertionError("the inspection saw nothing wrong", refusal);
        }
      } catch (RuntimeException failure) {
        if (!isLargeString(failure)) {
          throw failure;
        }
        Recoveries.requireNoLeak(failure);
      }
    }
  }

  private static boolean looksSound(Disk disk) throws IOException {
    try {
      return Inspection.of(disk).obstacle() == null;
    } catch (IOException refusal) {
      assertThat(refusal).hasMessageContaining("Use a newer Santoku");
      return false;
    }
  }

  /// As in `SETRANGE`, a few bytes may rightly ask for more memory than there is here.
  private static boolean isLargeString(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return cause instanceof MemoryExhaustedException
        && Arrays.stream(cause.getStackTrace())
            .anyMatch(frame ->
                frame.getMethodName().matches("writeRange|copyTo|moveTo|setDeadline|dumpAll"));
  }
}
