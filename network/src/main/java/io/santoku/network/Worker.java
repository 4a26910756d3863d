package io.santoku.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.stats.Counters;
import io.santoku.network.tls.TlsContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One event loop, and everything that its connections share. A request runs on the loop that read
/// it. Only the loop's thread may use a worker, except where a method says otherwise.
public final class Worker {
  static final long TICK_NANOS = 100_000_000;

  /// Keeps the ids of inner connections clear of those of clients.
  private static final long FIRST_INNER_NUMBER = 1L << 40;

  private static final int STOP_TIMEOUT_SECONDS = 5;

  /// What a door keeps for each loop. It is closed after the loop has stopped.
  public interface Local extends AutoCloseable {
    @Override
    void close();
  }

  private final Network network;
  private final int index;
  private final ChunkPool chunks;
  private final RecvByteBufAllocator receiveAllocator;
  private final EventLoop loop;
  private final Workspace workspace;
  private final Round round;

  private final Mailroom mailroom;
  private final Counters<NetworkCounter>.Local counters;

  /// Both by the number of a store's journal.
  private final Map<Integer, Station> stations = new HashMap<>();

  private final List<@Nullable HeldReplies> heldReplies = new ArrayList<>();
  private final Map<Long, Connection> connections = new ConcurrentHashMap<>();
  private final Map<Class<?>, Local> locals = new HashMap<>();
  private volatile @Nullable Thread thread;
  private boolean stopping;
  private long innerCount;

  Worker(Network network, Store store, int index) {
    this.network = network;
    this.index = index;
    this.chunks = new ChunkPool(network.allocator());
    this.receiveAllocator = chunks.asReceiveAllocator();
    ThreadFactory threads = task -> newThread(task, "santoku-loop-" + index);
    // A loop by itself: a group would leave one of Netty's global threads behind when it stops.
    this.loop = new SingleThreadIoEventLoop(null, threads, network.transport().handler(chunks));
    this.workspace = new Workspace(network, store);
    this.counters = workspace.counters();
    this.round = new Round(loop, workspace.transaction(), workspace.load());
    this.mailroom = new Mailroom(loop);
    stations.put(0, new Station(workspace));
  }

  public Network network() {
    return network;
  }

  /// Which of the loops it is, from zero. Any thread may ask.
  public int index() {
    return index;
  }

  /// That of the network's first store.
  public Workspace workspace() {
    return workspace;
  }

  /// This loop's one instance of a type for a store, made on first use.
  public <T extends Local> T local(Store store, Class<T> type, Function<Workspace, T> factory) {
    return stationOf(store).local(type, factory);
  }

  /// Likewise, whatever the store.
  public <T extends Local> T local(Class<T> type, Function<Worker, T> factory) {
    return type.cast(locals.computeIfAbsent(type, _ -> factory.apply(this)));
  }

  /// Runs a task on the loop, unless that has stopped. Any thread may call it.
  public void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException stopped) {
      // The loop closes every connection as it stops.
    }
  }

  /// Makes a connection with no socket, which is [fed][Connection#feed] instead, and counts as no
  /// client. Null if the loop is stopping.
  public @Nullable Connection openInner(Endpoints endpoints, InnerSession session) {
    if (stopping) {
      return null;
    }
    long id = (FIRST_INNER_NUMBER + innerCount++) * network.loopCount() + index;
    var channel = new InnerChannel(session);
    var connection = new Connection(id, this, channel, endpoints, workspace);
    connection.open(session);
    channel.pipeline().addLast(new ConnectionHandler(connection, round));
    connections.put(id, connection);
    var _ = loop.register(channel);
    return connection;
  }

  EventLoop loop() {
    return loop;
  }

  ChunkPool chunks() {
    return chunks;
  }

  /// Any thread may ask.
  Mailroom mailroom() {
    return mailroom;
  }

  Station stationOf(Store store) {
    return stations.computeIfAbsent(
        Journals.numberOf(store), _ -> new Station(new Workspace(workspace, store)));
  }

  void hold(Connection connection) {
    heldFor(connection.outbox().awaitedPosition()).add(connection);
  }

  /// Journals are waited for one after another, but should all be at work meanwhile.
  void hasten(long position, long[] others) {
    hasten(position);
    for (long other : others) {
      hasten(other);
    }
  }

  /// Any thread may look.
  Collection<Connection> connections() {
    return connections.values();
  }

  /// Any thread may ask.
  @Nullable Connection connection(long id) {
    return connections.get(id);
  }

  void start() {
    var _ = loop.scheduleWithFixedDelay(this::tick, TICK_NANOS, TICK_NANOS, NANOSECONDS);
  }

  /// Takes over a newly accepted channel. Any thread may call it.
  void adopt(Channel channel, Door door, @Nullable TlsContext tls, long id) {
    loop.execute(() -> register(channel, door, tls, id));
  }

  void remove(Connection connection) {
    if (connections.remove(connection.id(), connection)) {
      if (connection.session() != null && !connection.isInner()) {
        network.left();
      }
      heldReplies.stream().filter(Objects::nonNull).forEach(held -> held.remove(connection));
      connection.release();
      endLoopIfDrained();
    }
  }

  /// Closes the connections and begins to stop the loop. Any thread may call it.
  void stop() {
    if (!loop.isShuttingDown()) {
      loop.execute(this::drain);
    }
  }

  void awaitStop() {
    if (thread != null) {
      Threads.joinUninterruptibly(thread);
    }
  }

  /// Frees what the loop used. Call it once every loop has stopped.
  void close() {
    connections().forEach(this::remove);
    locals.values().forEach(Local::close);
    stations.values().forEach(Station::close);
    chunks.close();
  }

  private void hasten(long position) {
    if (!network.journals().isSafe(position)) {
      heldFor(position).hasten(position);
    }
  }

  private HeldReplies heldFor(long position) {
    int number = Journal.numberOf(position);
    while (heldReplies.size() <= number) {
      heldReplies.add(null);
    }
    HeldReplies held = heldReplies.get(number);
    if (held == null) {
      held = new HeldReplies(loop, Objects.requireNonNull(network.journals().of(position)), number);
      heldReplies.set(number, held);
    }
    return held;
  }

  private void register(Channel channel, Door door, @Nullable TlsContext tls, long id) {
    if (stopping) {
      channel.unsafe().closeForcibly();
      return;
    }
    channel.config().setRecvByteBufAllocator(receiveAllocator);
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    var connection = new Connection(id, this, channel);
    network.transport().configure(channel, network.limits().keepAlive());
    if (tls != null) {
      local(TlsLayer.class, TlsLayer::new).addTo(channel, tls);
    }
    channel.pipeline().addLast(new ConnectionHandler(connection, round));
    connections.put(id, connection);
    Door.Refusal refusal = network.admit(connection.endpoints());
    if (refusal == null) {
      counters.increment(NetworkCounter.CONNECTIONS_ACCEPTED);
      connection.open(door, tls != null);
    } else {
      counters.increment(NetworkCounter.CONNECTIONS_REFUSED);
    }
    loop.register(channel)
        .addListener(registration -> {
          if (!registration.isSuccess()) {
            remove(connection);
          } else if (refusal != null) {
            refuse(connection, channel, door.explain(refusal), tls != null);
          } else if (!connection.outbox().isEmpty()) {
            connection.flush(); // The door speaks first.
          }
        });
  }

  /// Explaining over TLS takes a handshake, and every handshake must count as a client.
  private void refuse(Connection connection, Channel channel, byte[] explanation, boolean isTls) {
    if (isTls) {
      if (!network.tryCountIn()) {
        connection.close();
        return;
      }
      channel.closeFuture().addListener(_ -> network.left());
    }
    connection.refuse(explanation);
  }

  /// Closing an io_uring channel takes several rounds of the loop. Netty's own shutdown does not
  /// wait for them: it leaves sockets open, and frees memory that the kernel may yet write to.
  private void drain() {
    stopping = true;
    connections().forEach(Connection::close);
    var _ = loop.schedule(this::endLoop, STOP_TIMEOUT_SECONDS, SECONDS);
    endLoopIfDrained();
  }

  private void endLoopIfDrained() {
    if (stopping && connections.isEmpty()) {
      endLoop();
    }
  }

  private void endLoop() {
    var _ = loop.shutdownGracefully(0, STOP_TIMEOUT_SECONDS, SECONDS);
  }

  private void tick() {
    long nowNanos = System.nanoTime();
    for (Connection connection : connections()) {
      connection.tick(nowNanos);
    }
    stations.values().forEach(station -> station.workspace.transaction().trim());
    counters.add(NetworkCounter.TICK_NANOS, System.nanoTime() - nowNanos);
  }

  private Thread newThread(Runnable task, String name) {
    var created = new FastThreadLocalThread(task, name);
    thread = created;
    return created;
  }
}
