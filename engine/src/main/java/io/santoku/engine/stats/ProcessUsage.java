package io.santoku.engine.stats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.AddressSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// What the whole process has used, JVM included.
public record ProcessUsage(long residentBytes, double userSeconds, double systemSeconds) {
  private static final double TICKS_PER_SECOND = 100;
  // Counted from the field after the program's name.
  private static final int USER_TICKS_FIELD = 11;
  private static final int SYSTEM_TICKS_FIELD = 12;
  private static final int RESIDENT_PAGES_FIELD = 21;

  /// Empty where the system has no `/proc`.
  public static Optional<ProcessUsage> read() {
    try {
      String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      return Optional.of(
          new ProcessUsage(
              Long.parseLong(fields[RESIDENT_PAGES_FIELD]) * AddressSpace.systemPageBytes(),
              Long.parseLong(fields[USER_TICKS_FIELD]) / TICKS_PER_SECOND,
              Long.parseLong(fields[SYSTEM_TICKS_FIELD]) / TICKS_PER_SECOND));
    } catch (IOException unavailable) {
      return Optional.empty();
    }
  }
}
