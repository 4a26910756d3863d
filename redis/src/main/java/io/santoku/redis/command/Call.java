package io.santoku.redis.command;

import io.santoku.engine.Databases;
import io.santoku.engine.Entry;
import io.santoku.engine.Inlining;
import io.santoku.engine.KeyRuleException;
import io.santoku.engine.KeyRules;
import io.santoku.engine.Transaction;
import io.santoku.engine.WrongTypeException;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Workspace;
import io.santoku.network.text.Digits;
import io.santoku.redis.blocking.BlockedClient;
import io.santoku.redis.blocking.KeyWait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.Monitors;
import io.santoku.redis.tracking.Tracker;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The running command's way to its keys, its client and the server. Each thread reuses one.
public final class Call implements AutoCloseable {
  private static final int KEPT_SCRATCH_BYTES = 16 << 10;

  static {
    Inlining.allowFor(
        Awaited.class,
        BlockedClient.class,
        CommandQueue.class,
        KeyWait.class,
        SteppedJob.class,
        Tracker.class);
  }

  private final ServerState server;
  private final Workspace workspace;
  private final CommandMeter meter;
  private final Monitors monitors;
  private final DynamicBlock dynamic = new DynamicBlock(this);
  private final Transaction transaction;
  private final Databases databases;
  private final Entry entry;
  private final Entry otherEntry;
  private final GrowableBuffer scratch;
  private final Slice scratchSlice = new Slice();
  private final IdentityHashMap<Class<?>, AutoCloseable> locals = new IdentityHashMap<>();
  private @Nullable Client client;
  private Request request = new Request();
  private int firstKey;
  private long firstKeyHash;
  private boolean isNested;
  private boolean isOfferedAgain;

  public Call(ServerState server, Workspace workspace) {
    this.server = server;
    this.workspace = workspace;
    this.meter = new CommandMeter(server, workspace);
    this.monitors = server.monitors();
    this.transaction = workspace.transaction();
    this.databases = new Databases(transaction);
    this.entry = new Entry(transaction);
    this.otherEntry = new Entry(transaction);
    this.scratch = new GrowableBuffer(workspace.allocator());
  }

  /// Says whose commands come next.
  public void serve(Client next) {
    client = next;
    meter.serve(next);
    transaction.setAuthor(next);
  }

  /// Runs a command whose locks are held, and answers for it if it is refused.
  public void run(KnownCommand known, Request arguments, long hashOfFirstKey) {
    Command command = known.command();
    Client caller = client();
    request = arguments;
    firstKey = command.firstKey();
    firstKeyHash = hashOfFirstKey;
    long replyStart = caller.reply.buffer().position();
    boolean isShown = monitors.any() && caller.visitor().blocked() == null;
    try {
      if (isNested && command.needsMemory()) {
        transaction.checkGrowth(caller.database, arguments.totalBytes());
      }
      KeyRules rules = transaction.store().keyRules();
      if (rules != null && command.mayChangeKeyUnder(rules, arguments)) {
        local(RuledRun.class, RuledRun::new).run(command, arguments, caller.reply);
      } else {
        command.handler().run(this, arguments, caller.reply);
      }
    } catch (ErrorReply refusal) {
      fail(known, refusal);
    } catch (KeyRuleException refusal) {
      fail(known, new ErrorReply("ERR " + refusal.getMessage()));
    } catch (WrongTypeException wrongType) {
      fail(known, new ErrorReply("WRONGTYPE " + wrongType.getMessage()));
    } catch (MemoryExhaustedException full) {
      failForMemory(known, full, replyStart);
    } catch (OutOfMemoryError full) {
      failForMemory(known, new MemoryExhaustedException("the Java heap is full"), replyStart);
    }
    Tracker tracker = caller.tracker();
    if (tracker != null
        && command.has(Flag.READONLY)
        && command.locking() != Locking.DYNAMIC
        && tracker.remembersReads()) {
      command.forEachKey(arguments, (index, _) -> tracker.remember(arguments.slice(index)));
    }
    // Under the command's locks, so that monitors see the writes to a key in their true order.
    if (isShown && !isOfferedAgain && !command.has(Flag.ADMIN) && !command.has(Flag.SKIP_MONITOR)) {
      Onlookers.countKeys(caller, command, arguments);
      Onlookers.show(caller, command, arguments, dynamic.isInScript());
    }
  }

  /// For a command that is flagged to skip them, because it must come before those that it runs.
  public void showToMonitors(Request arguments) {
    if (monitors.any()) {
      Command command = Objects.requireNonNull(server.commands().find(arguments));
      Onlookers.show(client(), command, arguments, dynamic.isInScript());
    }
  }

  /// For a handler with its [own locks][Locking#OWN] that has parked the connection and done
  /// nothing. Returns true.
  public boolean offerAgain() {
    isOfferedAgain = true;
    return true;
  }

  /// Whether the command that has just run [asked for that][#offerAgain].
  public boolean takeOfferAgain() {
    boolean wasAsked = isOfferedAgain;
    isOfferedAgain = false;
    return wasAsked;
  }

  /// Runs a command as part of the running one, which holds its locks.
  public void runNested(KnownCommand known, Request arguments) {
    boolean wasNested = isNested;
    isNested = true;
    try {
      run(known, arguments, known.command().firstKeyHash(arguments, server.store()));
    } finally {
      isNested = wasNested;
    }
    meter.endNested(known, arguments);
  }

  /// Why the client's user may not make a request of the right arity, or null. The text is Redis's,
  /// without an error code.
  ///
  /// @param isLogged whether a denial counts in `ACL LOG` and `INFO`
  public @Nullable String denial(
      KnownCommand known, Request arguments, Denial.Context context, boolean isLogged) {
    Client caller = client();
    Denial denial =
        caller.user().isUnrestricted() ? null : server.access().check(caller, known, arguments);
    if (denial == null) {
      return null;
    }
    if (isLogged) {
      log(denial, context);
    }
    return denial.explain(context);
  }

  /// Whether the client's user may make the request even if it reads keys that it does not name.
  public boolean mayReadAnyKey(Request arguments) {
    if (client().user().isUnrestricted()) {
      return true;
    }
    KnownCommand known = Objects.requireNonNull(server.commands().resolve(arguments));
    return server.access().allowsReadingAnyKey(client(), known, arguments);
  }

  /// Counts a denial in `ACL LOG` and `INFO`.
  public void log(Denial denial, Denial.Context context) {
    workspace.counters().increment(denial.reason().counter());
    server.access().log(client(), denial, context);
  }

  /// Answers for a command that has begun to run.
  public void fail(KnownCommand command, ErrorReply refusal) {
    meter.failed(command);
    refuse(refusal);
  }

  public void refuse(ErrorReply refusal) {
    if (!refusal.isCounted()) {
      meter.answeredWith(refusal);
    }
    client().reply.error(refusal.text());
  }

  public DynamicBlock dynamic() {
    return dynamic;
  }

  public CommandMeter meter() {
    return meter;
  }

  public static ErrorReply outOfMemory(MemoryExhaustedException cause) {
    return new ErrorReply("OOM " + cause.getMessage());
  }

  public ServerState server() {
    return server;
  }

  public Client client() {
    if (client == null) {
      throw new IllegalStateException("no client is being served");
    }
    return client;
  }

  public Workspace workspace() {
    return workspace;
  }

  public Transaction transaction() {
    return transaction;
  }

  public Databases databases() {
    return databases;
  }

  public long nowMillis() {
    return transaction.nowMillis();
  }

  /// The key at an argument, as a client reads it: a hit or a miss, and a use.
  public Entry read(int index) {
    return counted(write(index), index);
  }

  /// The key at an argument, to be changed: a use.
  public Entry write(int index) {
    return used(peek(index));
  }

  /// The key at an argument, asked about: a hit or a miss, but not a use.
  public Entry inspect(int index) {
    return counted(peek(index), index);
  }

  /// The key at an argument, leaving no trace. The next lookup reuses the handle.
  public Entry peek(int index) {
    return find(entry, client().database, index);
  }

  /// A second key, in any database, on a handle of its own.
  public Entry other(int database, int index) {
    return used(find(otherEntry, database, index));
  }

  /// A handle for the caller to keep, for a command that needs more than two keys at once.
  public Entry newHandle() {
    return new Entry(transaction);
  }

  /// As [#read(int)], on the caller's handle.
  public Entry read(Entry handle, int index) {
    return counted(write(handle, index), index);
  }

  /// As [#write(int)], on the caller's handle.
  public Entry write(Entry handle, int index) {
    return used(find(handle, index));
  }

  /// As [#peek], on the caller's handle.
  public Entry find(Entry handle, int index) {
    return find(handle, client().database, index);
  }

  /// This event loop's one instance of a type, made on first use and closed with the loop. It is
  /// where a family of commands keeps what it reuses.
  public <T extends AutoCloseable> T local(Class<T> type, Function<Call, T> factory) {
    AutoCloseable local = locals.get(type);
    if (local == null) {
      local = factory.apply(this);
      locals.put(type, local);
    }
    return type.cast(local);
  }

  /// The database that an argument names.
  public int databaseAt(int index) {
    long number = request.integer(index);
    if (number != (int) number) {
      throw new ErrorReply(
          "ERR value is out of range, value must between -2147483648 and 2147483647");
    }
    return checkDatabase(number);
  }

  /// Throws the error if this is a node of a cluster.
  public void refuseInCluster(String error) {
    if (server.isInCluster()) {
      throw new ErrorReply(error);
    }
  }

  public int checkDatabase(long number) {
    if (number < 0 || number >= server.store().databaseCount()) {
      throw new ErrorReply("ERR DB index is out of range");
    }
    return (int) number;
  }

  /// A number as text, off-heap. The view is good until the next call.
  public Slice offHeap(long number) {
    scratch.clear(KEPT_SCRATCH_BYTES);
    long start = scratch.extend(Digits.MAX_BYTES);
    return scratchSlice.wrap(start, (int) (Digits.writeSigned(start, number) - start));
  }

  /// A copy of the bytes, off-heap. The view is good until the next call.
  public Slice offHeap(byte[] bytes) {
    scratch.clear(KEPT_SCRATCH_BYTES);
    long start = scratch.extend(bytes.length);
    Memory.copy(bytes, 0, start, bytes.length);
    return scratchSlice.wrap(start, bytes.length);
  }

  /// Leaves the rest of the command, and its reply, to a job. Inside `EXEC` that runs at once.
  public void continueWith(SteppedJob job) {
    if (!isNested()) {
      client().startJob(job);
      return;
    }
    try (job) {
      try {
        while (job.step(this)) {}
      } catch (MemoryExhaustedException full) {
        throw job.stoppedBy(outOfMemory(full));
      }
      job.finish(client().reply);
    }
  }

  /// Leaves the reply until an event has happened. Not inside `EXEC`, which cannot wait.
  public void await(Awaited awaited) {
    client().startWait(awaited, false);
  }

  /// As [#await], for what a cluster's other stores do. The command has no more to do with this
  /// one, and so outlasts a change of its leader.
  public void awaitElsewhere(Awaited awaited) {
    client().startWait(awaited, true);
  }

  /// Leaves the reply until one of the keys changes, and the handler then runs again from its
  /// start. It may block again, keeping its place in line and its first timeout. Inside `EXEC` it
  /// times out at once.
  public void block(KeyWait wait) {
    if (isNested) {
      wait.timedOut().accept(client().reply);
    } else {
      BlockedClient blocked =
          client().visitor().block(wait, client().database, () -> keyHashes(wait));
      await(
          Awaited.blocking(
              blocked.turn(),
              true,
              blocked.remainingMillis(),
              (_, reply) -> wait.timedOut().accept(reply)));
    }
  }

  /// The [KeyWait#memo] of the running command's first try, or null if this is that try.
  public @Nullable Object memo() {
    BlockedClient blocked = client().visitor().blocked();
    return blocked == null ? null : blocked.keyWait().memo();
  }

  /// Whether the command is part of an `EXEC` or a script, and so cannot wait.
  public boolean isNested() {
    return isNested;
  }

  @Override
  public void close() {
    scratch.close();
    for (AutoCloseable local : locals.values()) {
      try {
        local.close();
      } catch (Exception e) {
        throw new IllegalStateException("cannot close " + local.getClass().getName(), e);
      }
    }
  }

  private void failForMemory(KnownCommand known, MemoryExhaustedException full, long replyStart) {
    if (client().reply.buffer().position() != replyStart) {
      throw full; // Half a reply cannot be taken back, so the connection must go.
    }
    fail(known, outOfMemory(full));
  }

  private Entry find(Entry handle, int database, int index) {
    long address = request.address(index);
    int length = request.length(index);
    long hash = index == firstKey ? firstKeyHash : server.store().hash(address, length);
    return handle.find(database, address, length, hash);
  }

  private long[] keyHashes(KeyWait wait) {
    var hashes = new long[wait.keyCount()];
    Arrays.setAll(
        hashes,
        i ->
            server
                .store()
                .hash(request.address(wait.firstKey() + i), request.length(wait.firstKey() + i)));
    return hashes;
  }

  private Entry counted(Entry found, int index) {
    found.countRead();
    if (!found.exists() && server.events().reportsMisses()) {
      server.events().missed(client().database, request.slice(index), client().connection);
    }
    return found;
  }

  private Entry used(Entry found) {
    if (!client().noTouch) {
      found.touch();
    }
    return found;
  }
}
