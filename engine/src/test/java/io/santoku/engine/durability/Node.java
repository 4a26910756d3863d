package io.santoku.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Client;
import io.santoku.engine.Engine;
import io.santoku.engine.ManualClock;
import io.santoku.engine.Model;
import io.santoku.engine.Store;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.testing.Concurrently;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/// One life of a durable store, from recovery to shutdown. Closing fails on a leak of memory or
/// files.
final class Node implements AutoCloseable {
  private static final int DATABASES = 3;
  private static final Logger LOGGER = Logger.getLogger(Durability.class.getPackageName());

  static {
    LOGGER.setLevel(Level.OFF); // These tests cause thousands of errors on purpose.
  }

  final ManualClock clock;
  final Durability durability;
  final Store store;
  final Client client;

  private final Disk disk;
  private final Engine engine;
  private boolean stopped;

  /// A store that is yet to be recovered.
  Node(Disk disk, DurabilityPolicy policy, ManualClock clock) {
    this(disk, policy, clock, Set.of());
  }

  private Node(Disk disk, DurabilityPolicy policy, ManualClock clock, Set<Integer> nonDurable) {
    this.disk = disk;
    this.clock = clock;
    this.engine = new Engine(clock, new Allocator(256 << 20));
    this.durability = new Durability(engine, DATABASES, nonDurable, disk, policy);
    this.store = durability.store();
    this.client = new Client(store);
  }

  static Node start(Disk disk, DurabilityPolicy policy, Integer... nonDurable) throws IOException {
    return new Node(disk, policy, new ManualClock(), Set.of(nonDurable)).recover(false);
  }

  static Map<Model.Key, Model.Stored> dataOn(Disk disk) throws IOException {
    try (Node node = start(disk, Policies.ALWAYS)) {
      return node.client.data();
    }
  }

  /// The keys and values that a start finds, whatever their databases.
  static Map<String, String> stringsOn(Disk disk) throws IOException {
    try (Node node = start(disk, Policies.ALWAYS)) {
      return node.strings();
    }
  }

  /// If it fails, the node is closed.
  Node recover(boolean force) throws IOException {
    try {
      durability.recover(force);
      return this;
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  Map<String, String> strings() {
    return client.data().entrySet().stream()
        .collect(
            Collectors.toMap(
                each -> each.getKey().name(), each -> (String) each.getValue().value()));
  }

  /// Returns when a client would have its reply.
  void set(String key, String value) {
    awaitSafe(client.set(key, value));
  }

  CompletableFuture<Void> whenSafe(long position) {
    var safe = new CompletableFuture<Void>();
    Objects.requireNonNull(store.journal()).whenSafe(position, () -> safe.complete(null));
    return safe;
  }

  void awaitSafe(long position) {
    Concurrently.await("the write is safe", whenSafe(position)::isDone);
  }

  String awaitWriteFailure() {
    var seen = new String[1];
    Concurrently.await("writes are refused", () -> (seen[0] = store.writeFailure()) != null);
    return seen[0];
  }

  void awaitService() {
    Concurrently.await("writes are accepted", () -> store.writeFailure() == null);
  }

  void snapshot() {
    durability.snapshot().join();
  }

  void switchTo(DurabilityPolicy policy) {
    durability.setPolicy(policy);
    durability.settled().join();
  }

  /// A shutdown whose outcome matters to the test.
  void stop(boolean snapshot) throws IOException {
    stop(snapshot ? ShutdownMode.SAVE_ALL : ShutdownMode.SAVE_CACHE);
  }

  void stop(ShutdownMode mode) throws IOException {
    stopped = true;
    try (engine) {
      client.close();
      durability.close(mode);
    }
  }

  @Override
  public void close() {
    try {
      if (!stopped) {
        stop(false);
      }
    } catch (IOException expected) {
      // Many tests end with a disk that does not work.
    }
    if (disk instanceof SimulatedDisk simulated) {
      assertThat(simulated.openFiles()).as("files left open").isZero();
    }
  }
}
