package io.santoku.server;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.VMOption;
import io.santoku.engine.memory.AddressSpace;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Optional;

/// A limit on the whole process's memory, such as a container's. The JVM fits its heap to it, but
/// the data is outside the heap, and only `maxmemory` bounds that.
///
/// @param heapBytes the most that the heap may grow to
record MemoryLimit(long totalBytes, long heapBytes) {
  private static final long MEGABYTE = 1 << 20;

  /// An allowance for the JVM's code, classes and threads, and for clients' buffers.
  private static final long OVERHEAD_BYTES = 128 * MEGABYTE;

  /// Empty if the process may use all of the machine's memory.
  static Optional<MemoryLimit> ofThisProcess() {
    long bytes = new ControlGroups(Path.of("/")).memoryLimitBytes();
    return bytes < AddressSpace.physicalMemoryBytes()
        ? Optional.of(new MemoryLimit(bytes, Runtime.getRuntime().maxMemory()))
        : Optional.empty();
  }

  /// Empty if that much data fits. Zero is no bound.
  Optional<String> warningAbout(long maxDataBytes) {
    long roomBytes = totalBytes - heapBytes - OVERHEAD_BYTES;
    if (maxDataBytes != 0 && maxDataBytes <= roomBytes) {
      return Optional.empty();
    }
    String cause =
        maxDataBytes == 0 ? "maxmemory is not set" : "maxmemory is " + inMegabytes(maxDataBytes);
    String remedy =
        roomBytes < MEGABYTE
            ? "Raise the limit, or lower the heap's with -Xmx"
            : "Set maxmemory to at most " + inMegabytes(roomBytes);
    return Optional.of(
        ("This process may use " + inMegabytes(totalBytes))
            + (", of which the Java heap may take " + inMegabytes(heapBytes))
            + (", and " + cause + ", so the system may kill it as the data grows. " + remedy));
  }

  /// As the JVM reckons it: `-XX:MaxRAM` overrules the container. It loads JMX, so a start must not
  /// call it.
  static long totalBytesOfThisProcess() {
    VMOption given =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("MaxRAM");
    return switch (given.getOrigin()) {
      case DEFAULT, ERGONOMIC ->
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      default -> Long.parseLong(given.getValue());
    };
  }

  private static String inMegabytes(long bytes) {
    return bytes / MEGABYTE + "mb";
  }
}
