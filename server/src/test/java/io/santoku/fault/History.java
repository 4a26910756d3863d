package io.santoku.fault;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.santoku.fault.history.Operation;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// All that the clients have done, on one clock. Thread-safe.
final class History {
  private final long originNanos = System.nanoTime();
  private final AtomicLong values = new AtomicLong();
  private final Map<Subject, Queue<Operation>> operations = new ConcurrentHashMap<>();

  long nowMicros() {
    return (System.nanoTime() - originNanos) / 1000;
  }

  String newValue() {
    return "v" + values.incrementAndGet();
  }

  void add(Subject subject, Operation operation) {
    operations.computeIfAbsent(subject, _ -> new ConcurrentLinkedQueue<>()).add(operation);
  }

  List<Operation> of(Subject subject) {
    return List.copyOf(operations.get(subject));
  }

  /// Those that began after a moment.
  Stream<Operation> since(long micros) {
    return operations.values().stream()
        .flatMap(Queue::stream)
        .filter(operation -> operation.startMicros() > micros);
  }

  Map<String, Long> tally() {
    return since(0).collect(groupingBy(History::category, TreeMap::new, counting()));
  }

  private static String category(Operation operation) {
    return switch (operation.outcome()) {
      case ACKNOWLEDGED -> operation.hasWritten() ? "writes" : "reads";
      case REFUSED -> operation.result().split(" ", 2)[0];
      case UNKNOWN -> "unknown";
    };
  }
}
