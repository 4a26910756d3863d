package io.santoku.console.monitoring;

import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.santoku.console.host.Vitals;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/// The metrics of the server as a whole, and of the process and JVM that it runs in.
final class ProcessMetrics {
  private ProcessMetrics() {}

  static void addTo(Meters meters, Vitals vitals, String version) {
    meters
        .with("version", version)
        .with("java_version", Runtime.version())
        // Micrometer keeps that suffix only if it follows a dot.
        .gauge("santoku_build.info", 1, "The versions that run");
    meters.flag(
        "santoku_ready", vitals.readiness().isReady(), "Whether the node can serve clients");
    Vitals.Usage usage = vitals.run().usage();
    if (usage != null) {
      meters.counter("process_cpu_seconds_total", usage.cpuSeconds(), "CPU time, user and system");
      meters.gauge("process_resident_memory_bytes", usage.residentBytes(), "Resident memory");
    }
    new UptimeMetrics().bindTo(meters.registry());
    new FileDescriptorMetrics().bindTo(meters.registry());
    new JvmMemoryMetrics().bindTo(meters.registry());
    meters.gauge(
        "jvm_threads_live_threads",
        ManagementFactory.getThreadMXBean().getThreadCount(),
        "Platform threads");
    // Micrometer's own binder would have to listen to every collection.
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      Meters own = meters.with("gc", collector.getName());
      own.counter("jvm_gc_collections_total", collector.getCollectionCount(), "Collections");
      own.counter("jvm_gc_seconds_total", collector.getCollectionTime() / 1e3, "Time collecting");
    }
  }
}
