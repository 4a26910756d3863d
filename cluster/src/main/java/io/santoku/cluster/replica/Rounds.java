package io.santoku.cluster.replica;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The [Journal] of a replica. A position is the number of a *round*.
///
/// Whatever runs on a leader, write or read, belongs to the round that is open. Once closed, a
/// round is *confirmed* by the commit of its batches or, if it has none, by a `readIndex`. Either
/// shows that this node still led after everything in the round had run. A round is safe when it or
/// a later one is confirmed, and all writes up to it are committed.
final class Rounds implements Journal {
  private static final long BACKLOG_BYTES = 16 << 20;

  /// While this many are on their way, the open one goes on filling, which is the group commit.
  private static final int MAX_IN_FLIGHT = 3;

  /// A round that has been closed.
  ///
  /// @param endSequence that of the batch after its last
  record Round(long number, long epoch, List<ByteBuffer> batches, long endSequence, long bytes) {}

  private record Waiter(long position, Runnable action) {}

  private final Runnable wakeSubmitter;
  private final Consumer<Consumer<Boolean>> freshness;

  private volatile long open;
  private volatile long safe;
  private volatile boolean isAsynchronous;
  private volatile boolean isBacklogged;
  private volatile boolean holdsWrites;
  private volatile boolean hasStrayWrites;

  /// From the start of an epoch until the clients that it had are gone.
  private volatile boolean confirmsReads;

  /// Null unless it leads. It changes under this object's monitor, as does all that follows.
  private volatile @Nullable BatchWriter writer;

  private final Queue<Round> unsent = new ArrayDeque<>();
  private final Deque<Round> uncommitted = new ArrayDeque<>();
  private final Queue<Waiter> replies =
      new PriorityQueue<>(Comparator.comparingLong(Waiter::position));
  private final Queue<Waiter> commits =
      new PriorityQueue<>(Comparator.comparingLong(Waiter::position));
  private boolean isSubmitterAsleep;
  private long wanted;
  private long confirmed;
  private long openBytes;
  private long heldBytes;

  /// The positions that were last given up are those after the first, up to the second.
  private long doubtedAfter;

  private long doubtedUpTo;

  Rounds(int journalNumber, Runnable wakeSubmitter, Consumer<Consumer<Boolean>> freshness) {
    this.safe = (long) journalNumber << NUMBER_SHIFT;
    this.confirmed = safe;
    this.open = safe + 1;
    this.wakeSubmitter = wakeSubmitter;
    this.freshness = freshness;
  }

  /// A write that was admitted just before its node stopped leading is a *stray*. It is never safe.
  @Override
  public synchronized long append(long timeMillis, EffectBuffer effects) {
    BatchWriter current = writer;
    if (current == null || hasStrayWrites) {
      hasStrayWrites = true;
      wakeSubmitter.run();
      return open;
    }
    if (isAsynchronous && openBytes == 0) {
      wanted = open;
      wakeSubmitter.run();
    } else if (isSubmitterAsleep) {
      wakeSubmitter.run();
    }
    isSubmitterAsleep = false;
    // Should the heap run out, the stream is broken, and this has the epoch abandoned.
    hasStrayWrites = true;
    current.append(effects.address(), effects.length());
    hasStrayWrites = false;
    openBytes += effects.length();
    count(effects.length());
    return open;
  }

  @Override
  public long readPosition() {
    return confirmsReads ? open : 0;
  }

  @Override
  public long safePosition() {
    return isAsynchronous && writer != null ? open : safe;
  }

  @Override
  public boolean isReplicated() {
    return true;
  }

  @Override
  public boolean isBacklogged() {
    return isBacklogged || holdsWrites;
  }

  @Override
  public synchronized boolean isInDoubt(long position) {
    return position > doubtedAfter && position <= doubtedUpTo;
  }

  @Override
  public void whenSafe(long position, Runnable action) {
    await(replies, position, action);
  }

  @Override
  public void whenCurrent(Consumer<Boolean> action) {
    freshness.accept(action);
  }

  @Override
  public void whenCommitted(long position, Runnable action) {
    await(commits, position, action);
  }

  long openRound() {
    return open;
  }

  void setAsynchronous(boolean isSo) {
    isAsynchronous = isSo;
    release();
  }

  /// Has writes wait, as if there were a backlog.
  void holdWrites(boolean isSo) {
    holdsWrites = isSo;
  }

  /// Zero unless it leads.
  long epoch() {
    BatchWriter current = writer;
    return current == null ? 0 : current.epoch;
  }

  synchronized boolean hasStrayWrites() {
    return hasStrayWrites;
  }

  /// Once the store has been emptied.
  synchronized void forgetStrayWrites() {
    hasStrayWrites = false;
  }

  synchronized void lead(long epoch) {
    writer = new BatchWriter(epoch);
    confirmsReads = true;
    wakeSubmitter.run();
  }

  /// Returns whether the store holds writes that may never commit.
  synchronized boolean stopLeading() {
    BatchWriter stopped = writer;
    hasStrayWrites |= !uncommitted.isEmpty() || (stopped != null && !stopped.isEmpty());
    writer = null;
    holdsWrites = false;
    unsent.clear();
    uncommitted.clear();
    openBytes = 0;
    count(-heldBytes);
    return hasStrayWrites;
  }

  /// Makes all positions so far safe, which is right only once their clients are gone. Returns
  /// false, having done nothing, if the store has stray writes.
  boolean giveUpDoubts() {
    synchronized (this) {
      if (hasStrayWrites) {
        return false;
      }
      confirmsReads = false;
      // With nothing confirmed since the last time, those may not have been asked about yet.
      doubtedAfter = safe == doubtedUpTo ? doubtedAfter : safe;
      doubtedUpTo = open;
      confirmed = open;
      safe = open;
      open = safe + 1;
    }
    release();
    return true;
  }

  /// The next round to submit, if one is due. Writes that nobody waits for are only if `isIdle`.
  synchronized @Nullable Round next(boolean isIdle) {
    BatchWriter current = writer;
    boolean isDue = wanted >= open || (openBytes > 0 && (isIdle || isBacklogged));
    if (current != null
        && !hasStrayWrites
        && unsent.isEmpty()
        && isDue
        && open - safe <= MAX_IN_FLIGHT) {
      close(current);
    }
    return unsent.poll();
  }

  /// Whether there is nothing to submit, even later. If so, the next write wakes the submitter.
  synchronized boolean letSubmitterSleep() {
    isSubmitterAsleep = openBytes == 0 && unsent.isEmpty() && !hasStrayWrites;
    return isSubmitterAsleep;
  }

  /// Under every lock of the store: closes the open round, so that the data stands at its end. Null
  /// unless it leads.
  synchronized @Nullable Round cut() {
    BatchWriter current = writer;
    if (current == null || hasStrayWrites) {
      return null;
    }
    wakeSubmitter.run();
    return close(current);
  }

  /// All the batches of its epoch before this one are committed.
  void committed(long endSequence) {
    synchronized (this) {
      while (!uncommitted.isEmpty() && uncommitted.getFirst().endSequence <= endSequence) {
        Round round = uncommitted.removeFirst();
        count(-round.bytes);
        confirmed = Math.max(confirmed, round.number);
      }
      advance();
    }
    release();
  }

  /// After a `readIndex`. That succeeds on a follower too, but only once the epoch has been left.
  void confirm(Round round) {
    synchronized (this) {
      if (round.epoch == epoch()) {
        confirmed = Math.max(confirmed, round.number);
        advance();
      }
    }
    release();
  }

  private Round close(BatchWriter current) {
    var round = new Round(open, current.epoch, current.drain(), current.nextSequence(), openBytes);
    open = round.number + 1;
    openBytes = 0;
    unsent.add(round);
    if (!round.batches.isEmpty()) {
      uncommitted.add(round);
    }
    return round;
  }

  private void advance() {
    safe =
        uncommitted.isEmpty() ? confirmed : Math.min(confirmed, uncommitted.getFirst().number - 1);
    if (wanted >= open || openBytes > 0) {
      wakeSubmitter.run();
    }
  }

  private void count(long bytes) {
    heldBytes += bytes;
    if (isBacklogged != (heldBytes > BACKLOG_BYTES)) {
      isBacklogged = heldBytes > BACKLOG_BYTES;
    }
  }

  private void await(Queue<Waiter> waiters, long position, Runnable action) {
    synchronized (this) {
      waiters.add(new Waiter(position, action));
      wanted = Math.max(wanted, position);
    }
    release();
    if (position >= open) {
      wakeSubmitter.run();
    }
  }

  private void release() {
    var due = new ArrayList<Waiter>();
    synchronized (this) {
      takeDue(replies, safePosition(), due);
      takeDue(commits, safe, due);
    }
    due.forEach(waiter -> waiter.action.run());
  }

  private static void takeDue(Queue<Waiter> waiters, long position, List<Waiter> due) {
    while (!waiters.isEmpty() && waiters.element().position <= position) {
      due.add(waiters.remove());
    }
  }
}
