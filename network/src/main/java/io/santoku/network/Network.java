package io.santoku.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.concurrent.Future;
import io.santoku.engine.Store;
import io.santoku.engine.memory.AddressSpace;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stats.Counters;
import io.santoku.network.tls.TlsContext;
import io.santoku.network.user.Users;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A server's event loops and clients. Its public methods are thread-safe.
public final class Network implements AutoCloseable {
  private static final int TICKS_PER_MEMORY_REVIEW = 10;
  private static final int DISCARD_STEPS_PER_TICK = 16;

  private final Transport transport;
  private final Allocator allocator = new Allocator();
  private final BufferBudget bufferBudget;
  private final Users users = new Users();
  private final Journals journals = new Journals();
  private final Counters<NetworkCounter> counters = new Counters<>(NetworkCounter.class);
  private final Rates rates = new Rates(counters);
  private final List<Worker> workers = new ArrayList<>();
  private final Listeners listeners;
  private final AtomicInteger clientCount = new AtomicInteger();
  private volatile ClientLimits limits;
  private volatile boolean allowsStaleReads;

  // These belong to the first loop, which accepts clients and does the chores.
  private long lastClientId;
  private long ticks;

  /// For a process that may use all of the machine's memory.
  public Network(Store store, Transport transport, int loops, ClientLimits limits) {
    this(store, transport, loops, limits, AddressSpace::physicalMemoryBytes);
  }

  /// Starts the loops. It throws if the system will not give the transport what it needs.
  ///
  /// @param processBytes the memory that the whole process may use
  public Network(
      Store store, Transport transport, int loops, ClientLimits limits, LongSupplier processBytes) {
    this.transport = transport;
    this.limits = limits;
    this.bufferBudget = new BufferBudget(allocator, store.allocator(), processBytes);
    journals.add(store);
    try {
      for (int index = 0; index < loops; index++) {
        workers.add(new Worker(this, store, index));
      }
    } catch (RuntimeException failure) {
      stopWorkers();
      throw failure;
    }
    this.listeners = new Listeners(transport, workers.getFirst().loop());
    workers.forEach(Worker::start);
    var _ =
        workers
            .getFirst()
            .loop()
            .scheduleWithFixedDelay(this::tick, 0, Worker.TICK_NANOS, NANOSECONDS);
  }

  /// Lets connections [move to][Connection#moveTo] a shard's store.
  public void add(Store shard) {
    journals.add(shard);
  }

  public Journals journals() {
    return journals;
  }

  public Listeners listeners() {
    return listeners;
  }

  /// Brings the clients of its [#listeners] to a door. With `tls`, each gets the context that it
  /// supplies at that moment.
  public Listeners.Receiver entranceTo(Door door, @Nullable Supplier<TlsContext> tls) {
    return new Entrance(this, door, tls);
  }

  /// Whether protected mode turns away a client that is not on this machine.
  public boolean servesOnlyLocalClients() {
    return limits.protectedMode() && !users.requiresLogin();
  }

  public Transport transport() {
    return transport;
  }

  public int loopCount() {
    return workers.size();
  }

  /// The index may be any number: each stands for one of the loops.
  public Worker worker(int index) {
    return workerOf(index);
  }

  /// The memory of clients' buffers.
  public Allocator allocator() {
    return allocator;
  }

  public BufferBudget bufferBudget() {
    return bufferBudget;
  }

  public Users users() {
    return users;
  }

  public Counters<NetworkCounter> counters() {
    return counters;
  }

  public Rates rates() {
    return rates;
  }

  public ClientLimits limits() {
    return limits;
  }

  public void setLimits(ClientLimits limits) {
    this.limits = limits;
  }

  boolean allowsStaleReads() {
    return allowsStaleReads;
  }

  /// Has every connection act as if it [accepted them][Connection#acceptsStaleReads].
  public void setAllowsStaleReads(boolean allows) {
    allowsStaleReads = allows;
  }

  public int clientCount() {
    return clientCount.get();
  }

  /// The connections that can still run a request, oldest first, and then the inner ones.
  public List<Connection> connections() {
    var all = new ArrayList<Connection>();
    workers.forEach(worker -> all.addAll(worker.connections()));
    all.removeIf(Connection::isFinished);
    all.sort(Comparator.comparingLong(Connection::id));
    return all;
  }

  /// The one of [#connections] with this id, if any.
  public @Nullable Connection connection(long id) {
    Connection found = workerOf(id).connection(id);
    return found == null || found.isFinished() ? null : found;
  }

  /// Makes parcels that wait for a journal position, or for nothing if that is zero. Whoever uses
  /// it from a thread of its own must stop before the network closes.
  public Parcel.Source parcelsAt(long journalPosition) {
    return length -> new Parcel(allocator, length, journalPosition);
  }

  /// A connection with no socket, which no list shows, for code in the server that runs a door's
  /// requests on a thread of its own. Their replies must be sent to a [Spool].
  public Connection innerConnection(String name, Workspace workspace) {
    var endpoints = new Endpoints(name + ":0", name + ":0", true, false, -1);
    return new Connection(0, workers.getFirst(), new EmbeddedChannel(), endpoints, workspace);
  }

  public List<LoopLoad> loads() {
    return workers.stream().map(worker -> worker.workspace().load()).toList();
  }

  /// Closes connections without sending what is left, and returns once they can send no more. Not
  /// for an event loop.
  public void disconnect(Predicate<Connection> isChosen) {
    onEveryLoop(
        worker -> worker.connections().stream().filter(isChosen).forEach(Connection::close));
  }

  /// Returns when each event loop has done what it had been given. Not for an event loop.
  public void catchUp() {
    onEveryLoop(_ -> {});
  }

  /// Whether any connection is such. Each is tested on its own loop. Not for an event loop.
  public boolean hasConnection(Predicate<Connection> test) {
    var isFound = new AtomicBoolean();
    onEveryLoop(
        worker -> isFound.compareAndSet(false, worker.connections().stream().anyMatch(test)));
    return isFound.get();
  }

  /// Closes every socket, ends every thread and frees every buffer. Not for an event loop.
  @Override
  public void close() {
    listeners.close();
    stopWorkers();
  }

  /// Counts a client in, or says why not.
  Door.@Nullable Refusal admit(Endpoints endpoints) {
    if (servesOnlyLocalClients() && !endpoints.isLocal()) {
      return Door.Refusal.PROTECTED_MODE;
    }
    return tryCountIn() ? null : Door.Refusal.TOO_MANY_CLIENTS;
  }

  /// Takes one of the places that `maxClients` allows, until the client has [#left].
  boolean tryCountIn() {
    if (clientCount.incrementAndGet() > limits.maxClients()) {
      left();
      return false;
    }
    return true;
  }

  void left() {
    clientCount.decrementAndGet();
  }

  private void onEveryLoop(Consumer<Worker> action) {
    var done = new ArrayList<Future<?>>();
    for (Worker worker : workers) {
      try {
        done.add(worker.loop().submit(() -> action.accept(worker)));
      } catch (RejectedExecutionException stopping) {
        // The loop closes every connection as it stops.
      }
    }
    done.forEach(Future::awaitUninterruptibly);
  }

  private Worker workerOf(long connectionId) {
    return workers.get(Math.floorMod(connectionId, workers.size()));
  }

  private void tick() {
    rates.sample(System.nanoTime());
    if (++ticks % TICKS_PER_MEMORY_REVIEW == 0) {
      allocator.ageFreePages();
    }
    for (int step = 0; step < DISCARD_STEPS_PER_TICK && allocator.discardIdlePages(); step++) {}
  }

  private void stopWorkers() {
    workers.forEach(Worker::stop);
    workers.forEach(Worker::awaitStop);
    workers.forEach(Worker::close);
    allocator.close();
  }

  private record Entrance(Network network, Door door, @Nullable Supplier<TlsContext> tls)
      implements Listeners.Receiver {
    @Override
    public void adopt(Channel accepted) {
      long id = ++network.lastClientId;
      network.workerOf(id).adopt(accepted, door, tls == null ? null : tls.get(), id);
    }
  }
}
