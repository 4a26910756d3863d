package io.santoku.network;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.Channel;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// One client: decides when its [Session] may run, and when it must wait or close. Requests come in
/// through an [Intake], and replies leave through an [Outbox].
///
/// A connection never blocks its event loop. It is [parked][Parking] while it queues for locks or
/// lets others have a go, and *paused* while too many of its replies are unsent.
///
/// Only its event loop may call it, except where a method says otherwise.
public final class Connection implements Parcel.Source {
  private static final System.Logger LOG = System.getLogger(Connection.class.getName());

  private final long id;
  private final Worker worker;
  private final Channel channel;
  private final Endpoints endpoints;

  private final Intake intake;
  private final Outbox outbox;
  private final Inbox inbox = new Inbox(this);
  private final Parking parking;
  private final Overseer overseer;
  private final Runnable resume = this::resume;
  private Workspace workspace;
  private Transaction transaction;
  private @Nullable Session session;
  private @Nullable InnerSession inner;
  private @Nullable Loan loan;
  private boolean isTls;
  private boolean paused;
  private volatile boolean inputEnded;
  private boolean flushIsOwed;
  private boolean flushIsQueued;
  private int owedReplies;
  private boolean acceptsStaleReads;

  /// No further request will run.
  private volatile boolean finished;

  private boolean closing;
  private boolean closed;
  private long receivedBytes;
  private long sentBytes;

  Connection(long id, Worker worker, Channel channel) {
    this(id, worker, channel, Endpoints.of(channel), worker.workspace());
  }

  Connection(long id, Worker worker, Channel channel, Endpoints endpoints, Workspace workspace) {
    this.id = id;
    this.worker = worker;
    this.channel = channel;
    this.endpoints = endpoints;
    this.workspace = workspace;
    this.transaction = workspace.transaction();
    this.intake = new Intake(this, channel.config(), workspace.allocator());
    this.outbox = new Outbox(this, worker.chunks());
    this.parking = new Parking(this, channel, resume);
    this.overseer = new Overseer(this, outbox);
  }

  /// Any thread may ask.
  public long id() {
    return id;
  }

  /// Any thread may ask.
  public Endpoints endpoints() {
    return endpoints;
  }

  /// Any thread may ask, and gets a recent answer.
  public ClientTimers timers() {
    return overseer.timers;
  }

  /// Any thread may ask. It is null for a client that was refused.
  public @Nullable Session session() {
    return inner == null ? session : inner.shown();
  }

  /// Whether it has no socket, and runs what another connection forwards. Any thread may ask.
  public boolean isInner() {
    return inner != null;
  }

  /// Any thread may ask, and gets a recent answer.
  public int unprocessedBytes() {
    return intake.unprocessedBytes();
  }

  /// Any thread may ask, and gets a recent answer.
  public long unsentBytes() {
    return outbox.unsentBytes() + inbox.bytes();
  }

  /// Any thread may ask, and gets a recent answer.
  public long receivedBytes() {
    return receivedBytes;
  }

  /// Any thread may ask, and gets a recent answer.
  public long sentBytes() {
    return sentBytes;
  }

  public boolean isTls() {
    return isTls;
  }

  public Worker worker() {
    return worker;
  }

  public Outbox outbox() {
    return outbox;
  }

  /// The one that its requests run on.
  public Store store() {
    return transaction.store();
  }

  /// Has its next requests run on another of the network's stores, in the workspace that this loop
  /// has [for that][Worker#local(Store, Class, Function)]. Replies so far still wait for what they
  /// saw.
  @SuppressWarnings("ReferenceEquality")
  public void moveTo(Store store) {
    if (store != transaction.store()) {
      parking.leaveQueue();
      transaction.reportMemory();
      workspace = worker.stationOf(store).workspace;
      transaction = workspace.transaction();
    }
  }

  /// Whether a request of its own has begun on a store, and is to be finished later or elsewhere.
  public boolean isAtWorkOn(Store store) {
    return store.equals(store())
        && (loan != null || (session != null && session.hasRequestUnderWay()));
  }

  /// Whether it may yet be sent something that depends on what a store has not made safe.
  public boolean awaitsOutcomeFrom(Store store) {
    Journals journals = worker.network().journals();
    int number = Journals.numberOf(store);
    LongPredicate isOpen =
        position -> Journal.numberOf(position) == number && !journals.isSafe(position);
    return isAtWorkOn(store) || outbox.waitsFor(isOpen) || inbox.waitsFor(isOpen);
  }

  /// Whether the session may start another request now.
  public boolean canRun() {
    paused = paused || overseer.demandsPause();
    return !parking.isParked()
        && (!paused || (session != null && session.holdsPlaceInLine()))
        && !finished
        && !outbox.hasOverflowed();
  }

  /// Begins the worker's transaction on the locks declared for it, or else parks the connection.
  /// The session is then offered the same request again when it is worth another try.
  public boolean tryBegin() {
    return parking.tryBegin(transaction);
  }

  /// Commits the serving thread's transaction, and holds its reply until what it saw is safe.
  public void commit() {
    servingWorkspace().commit(outbox);
  }

  /// Call it before a request reads durable data. A primary's data is always current, since its
  /// replies are held until that is proved.
  public Freshness freshness() {
    Store store = transaction.store();
    return store.role() == Role.PRIMARY || !mustAsk(store)
        ? Freshness.CURRENT
        : intake.askForFreshness(Objects.requireNonNull(store.journal()));
  }

  /// Whether [#freshness] would say so at once. It is for the thread that has the client on loan.
  public boolean isKnownCurrent() {
    Store store = transaction.store();
    return store.role() == Role.PRIMARY
        || !mustAsk(store)
        || intake.isKnownCurrent(Objects.requireNonNull(store.journal()));
  }

  /// Whether its reads on a follower go ahead without asking the leader.
  public boolean acceptsStaleReads() {
    return acceptsStaleReads;
  }

  public void setAcceptsStaleReads(boolean accepts) {
    acceptsStaleReads = accepts;
  }

  /// Holds its next reply until what another thread did for it is safe.
  public void dependOn(long journalPosition) {
    outbox.dependOn(journalPosition);
  }

  /// Whether the client will send no more. Any thread may ask.
  public boolean hasInputEnded() {
    return inputEnded;
  }

  /// A parcel that waits for all that this client has read or written, the running transaction
  /// included.
  @Override
  public Parcel newParcel(int length) {
    return servingWorkspace().newParcel(length, outbox);
  }

  @Override
  public void withdrawIfUndone(Parcel parcel) {
    Transaction running = servingWorkspace().transaction();
    if (running.isUndoable()) {
      running.whenUndone(parcel::withdraw);
    }
  }

  /// Parks the connection, for another thread to run the requests that it is being offered.
  public Loan lend(long input, int length) {
    var made = new Loan(this, workspace.allocator(), input, length);
    park(false);
    loan = made;
    return made;
  }

  /// Whether a parcel waits. Any thread may ask.
  public boolean hasParcels() {
    return !inbox.isEmpty();
  }

  /// Call it before each request, so that its reply follows the parcels sent so far. If one is
  /// still uncommitted, it parks the connection and returns false.
  public boolean catchUpOnParcels() {
    if (!inbox.precedesRequests() || inbox.catchUp()) {
      return true;
    }
    parking.briefly();
    return false;
  }

  /// Writes the parcels that are ready, unless a loan or a transaction may be halfway through a
  /// reply.
  public void deliverParcels() {
    if (!inbox.isEmpty() && loan == null && !transaction.isRunning()) {
      inbox.deliver();
    }
  }

  /// A subscriber waits for pushes, so it is never idle, and has an output limit of its own.
  public void setSubscribed(boolean subscribed) {
    overseer.setSubscriber(subscribed);
  }

  /// Parks the connection until the event loop has served the others.
  public void letOthersRun() {
    parking.untilOthersHaveRun();
  }

  /// Parks the connection for a moment, until something that gives no signal may have changed. It
  /// gives up its place in the queue for locks, since that change may need them.
  public void retrySoon() {
    parking.untilRetry();
  }

  /// Parks the connection until it is [woken][#wake]. If that may never happen, the connection
  /// closes as soon as the client stops sending.
  public void park(boolean mayLastForever) {
    parking.untilWoken(mayLastForever);
  }

  /// Offers the session its waiting request again. Any thread may call it.
  public void wake() {
    execute(resume);
  }

  /// Runs an action on the event loop after a delay, unless the result is cancelled.
  public Future<?> schedule(Runnable action, long delayMillis) {
    return channel.eventLoop().schedule(action, delayMillis, MILLISECONDS);
  }

  /// Counts replies that will be written after their requests were consumed. While there are any it
  /// is not idle, and stays open, unless it is killed or its client leaves it [parked][#park] for
  /// ever.
  public void addOwedReplies(int count) {
    owedReplies += count;
  }

  /// Sends what has been written to the outbox from outside [Session#serve].
  public void flushSoon() {
    if (!flushIsQueued) {
      flushIsQueued = true;
      execute(() -> {
        flushIsQueued = false;
        flush();
      });
    }
  }

  /// Gives an [inner][#isInner] connection requests, as a socket would.
  public void feed(List<byte[]> requests) {
    try (var input = new GrowableBuffer(workspace.allocator())) {
      for (byte[] request : requests) {
        input.append(request);
      }
      received(input.address(), input.length());
      flush();
    } catch (RuntimeException | Error cause) {
      failed(cause);
    }
  }

  /// Runs no further request, and closes once the replies so far are sent.
  public void closeAfterReplies() {
    finished = true;
  }

  /// Closes without sending what is left. Any thread may call it.
  public void kill() {
    finished = true;
    execute(this::close);
  }

  void open(Door door, boolean hasTls) {
    isTls = hasTls;
    session = door.open(this);
  }

  void open(InnerSession around) {
    inner = around;
    session = around;
  }

  void refuse(byte[] explanation) {
    outbox.write(explanation);
    closeAfterReplies();
    flush();
  }

  /// Shows the session bytes that it is about to be given.
  void expect(long address, int length) {
    if (session != null && !finished) {
      intake.expect(session, address, length);
    }
  }

  void received(long address, int length) {
    workspace.counters().add(NetworkCounter.BYTES_RECEIVED, length);
    receivedBytes += length;
    timers().active();
    if (session != null && !finished) {
      intake.receive(session, address, length);
    }
  }

  /// The session has run what it could. Unless it is parked, any request that it queued for has
  /// been answered some other way, or must wait anyway.
  void served() {
    if (!parking.isParked()) {
      parking.leaveQueue();
    }
  }

  boolean isWaiting() {
    return parking.isParked() || paused;
  }

  /// The client will send no more, but may still be reading.
  void inputEnded() {
    inputEnded = true;
    flush();
  }

  /// Sends the replies that are safe, and closes the connection if it has nothing left to do.
  void flush() {
    if (closed) {
      return;
    }
    intake.beginGo();
    flushIsOwed = false;
    transaction.reportMemory();
    deliverParcels();
    boolean wasClear = !outbox.hasInFlight();
    long sent = outbox.flush(channel, worker.network().journals());
    if (wasClear && outbox.hasInFlight()) {
      timers().active(); // A subscriber that has long been quiet has not yet failed to read this.
    }
    workspace.counters().add(NetworkCounter.BYTES_SENT, sent);
    sentBytes += sent;
    if (hasOverflowed()) {
      drop(
          NetworkCounter.DROPPED_FOR_OUTPUT,
          "its unsent replies passed the hard limit, or the memory for all clients' buffers");
    } else if (outbox.awaitedPosition() != 0) {
      worker.hold(this);
    } else if (isDone()) {
      close();
    }
  }

  /// Returns false if a parcel is left, because it is uncommitted.
  boolean sendParcels() {
    boolean deliveredAll = loan != null || inbox.deliver();
    if (outbox.isSparse() && !hasOverflowed()) {
      flushIsOwed = true;
    } else {
      flush();
    }
    return deliveredAll;
  }

  /// Called from inside Netty's write path, so anything more than bookkeeping is left for later.
  void replySent() {
    timers().active();
    if (paused && !finished && overseer.allowsPauseToEnd()) {
      paused = false;
      letOthersRun();
    } else if ((flushIsOwed || isDone()) && !closed) {
      flushIsOwed = false;
      execute(this::flush);
    }
  }

  void tick(long nowNanos) {
    timers().tick(nowNanos);
    intake.tick();
    if (!overseer.reviewOutput(nowNanos)) {
      return;
    } else if (inner != null) {
      inner.tick();
    } else {
      overseer.reviewSilence(
          nowNanos,
          parking.isParked() || owedReplies > 0 || (session != null && session.owesReplies()));
    }
  }

  /// A bug in a command, or a reply that memory cannot hold, harms only the client that met it.
  public void failed(Throwable cause) {
    if (cause instanceof MemoryExhaustedException) {
      drop(NetworkCounter.DROPPED_FOR_OUTPUT, cause.getMessage());
    } else {
      LOG.log(ERROR, "Closing client " + endpoints.remote() + " after an internal error", cause);
      close();
    }
  }

  /// As [#failed], for any thread.
  public void killAfter(Throwable cause) {
    finished = true;
    execute(() -> failed(cause));
  }

  void drop(NetworkCounter counter, @Nullable String reason) {
    if (!closing && channel.isOpen()) {
      workspace.counters().increment(counter);
      LOG.log(WARNING, "Dropping client " + endpoints.remote() + ": " + reason);
    }
    close();
  }

  void close() {
    finished = true;
    closing = true;
    var _ = channel.close();
  }

  /// Called once the channel has closed.
  void release() {
    finished = true;
    closed = true;
    parking.leaveQueue();
    intake.close();
    inbox.close();
    outbox.discard();
    if (session != null && loan == null) {
      session.close();
    }
  }

  /// Ends the loan.
  void takeBack(Spool replies, int doneBytes) {
    loan = null;
    try (replies) {
      if (!closed) {
        outbox.write(replies.address(), replies.length());
        intake.skip(doneBytes);
        if (inner != null) {
          inner.tookBack(doneBytes);
        }
      } else if (session != null) {
        session.close();
      }
    } catch (RuntimeException | Error cause) {
      failed(cause);
    }
    resume();
    if (hasParcels()) {
      worker.mailroom().announce(this);
    }
  }

  Inbox inbox() {
    return inbox;
  }

  /// If so, nothing may be written to its outbox.
  public boolean isClosed() {
    return closed;
  }

  /// Whether no further request will run. Any thread may ask.
  public boolean isFinished() {
    return finished;
  }

  /// Any thread may ask.
  OutputLimit outputLimit() {
    return overseer.outputLimit();
  }

  boolean mustLogIn() {
    return session != null && session.mustLogIn();
  }

  ClientLimits limits() {
    return worker.network().limits();
  }

  private boolean mustAsk(Store store) {
    return store.isReplicated() && !acceptsStaleReads && !worker.network().allowsStaleReads();
  }

  private Workspace servingWorkspace() {
    return loan == null || loan.borrower == null ? workspace : loan.borrower;
  }

  private boolean hasOverflowed() {
    return outbox.hasOverflowed() || inbox.hasOverflowed();
  }

  private void resume() {
    if (closed || loan != null) {
      return;
    }
    parking.end();
    try {
      if (session != null) {
        intake.resume(session);
      }
      flush();
    } catch (RuntimeException | Error cause) {
      failed(cause);
    }
  }

  private boolean isDone() {
    return ((inputEnded && parking.mayLastForever())
            || ((finished || (inputEnded && !isWaiting())) && owedReplies == 0))
        && outbox.isEmpty()
        && loan == null;
  }

  /// Any thread may call it.
  void execute(Runnable task) {
    try {
      // Others know of a connection before its channel has been given to the loop.
      (channel.isRegistered() ? channel.eventLoop() : worker.loop()).execute(task);
    } catch (RejectedExecutionException stopping) {
      // The loop closes every connection as it stops.
    }
  }
}
