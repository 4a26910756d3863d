package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.EffectTee;
import io.santoku.engine.effect.Effects;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Collects a transaction's effects and, at commit, tells the journal and the [KeyListeners].
///
/// Where nobody would listen, nothing is recorded. Listeners hear of every database and the journal
/// only of the durable ones, so each has a buffer, unless all are durable and one serves both.
final class ChangeRecorder implements AutoCloseable {
  /// The lengths of the buffers.
  record Mark(int heardBytes, int loggedBytes) {}

  final EffectBuffer heard;
  final EffectBuffer logged;

  private final Effects heardAndLogged;
  private final Store store;
  private final KeyListeners listeners;
  private final @Nullable Positions positions;
  private final KeyChanges changes;
  private int[] writtenPlaces = new int[16];
  private int writtenCount;
  private long dependency;

  /// Whether the commit will have anything to do.
  private boolean isInvolved;

  private boolean interestsListeners;
  private boolean isDisowned;
  private boolean bypassesJournal;
  private boolean hasReadDurable;

  ChangeRecorder(Transaction transaction) {
    this.store = transaction.store();
    this.listeners = store.listeners;
    this.positions = store.positions;
    boolean isShared = store.nonDurableDatabases().isEmpty();
    this.heard = new EffectBuffer(store.allocator);
    this.logged = isShared ? heard : new EffectBuffer(store.allocator);
    this.heardAndLogged = isShared ? heard : new EffectTee(heard, logged);
    this.changes = new KeyChanges(transaction, heard);
  }

  /// For changes that come from a journal.
  void bypassJournal() {
    bypassesJournal = true;
  }

  void involveListeners() {
    isInvolved = true;
    interestsListeners = true;
  }

  void disown() {
    isDisowned = true;
  }

  void reading(int database, int partition) {
    if (positions != null && isJournaled()) {
      isInvolved = true;
      dependency = Math.max(dependency, positions.lastWrite(positions.place(database, partition)));
      hasReadDurable |= store.isDurable(database);
    }
  }

  /// Call before changing anything, as it may fail. Returns where the effect is to go, if anywhere.
  @Nullable Effects writing(int database, int partition, long payloadBytes) {
    boolean isLogged = logs(database);
    Effects effects =
        prepare(listeners.haveInterestIn(database, partition), isLogged, payloadBytes);
    if (isLogged) {
      markWritten(database, partition);
    }
    return effects;
  }

  /// As [#writing], for a change to a whole database.
  @Nullable Effects writingAll(int database) {
    boolean isLogged = logs(database);
    Effects effects = prepare(database >= 0 && listeners.haveAnyInterest(), isLogged, 0);
    for (int partition = 0; isLogged && partition < PARTITIONS; partition++) {
      markWritten(database, partition);
    }
    return effects;
  }

  /// Makes more room than [#writing] did in what it returned, and may fail as that can.
  void reserve(Effects effects, long payloadBytes) {
    if (reaches(effects, heard)) {
      heard.reserve(payloadBytes);
    }
    if (reaches(effects, logged)) {
      logged.reserve(payloadBytes);
    }
  }

  /// Whether the journal gets the changes of a database.
  boolean logs(int database) {
    return isJournaled() && store.isDurable(database);
  }

  /// Whether listeners get what is given to a result of [#writing].
  boolean isHeard(@Nullable Effects effects) {
    return reaches(effects, heard);
  }

  /// Where an effect is to go, if anywhere.
  @Nullable Effects destination(boolean isHeard, boolean isLogged) {
    if (isLogged) {
      return isHeard ? heardAndLogged : logged;
    }
    return isHeard ? heard : null;
  }

  boolean hasLogged() {
    return logged.length() > 0;
  }

  Mark mark() {
    heard.seal();
    logged.seal();
    return new Mark(heard.length(), logged.length());
  }

  void rewind(Mark mark) {
    heard.truncate(mark.heardBytes);
    logged.truncate(mark.loggedBytes);
  }

  /// Returns the position that must be safe before anyone may learn what the transaction saw.
  long commit(Transaction transaction) {
    return isInvolved ? publish(transaction) : 0;
  }

  private long publish(Transaction transaction) {
    isInvolved = false;
    long position = 0;
    try {
      if (isDisowned) {
        clear();
      }
      if (hasLogged() && positions != null && isJournaled()) {
        position = positions.journal.append(transaction.nowMillis(), logged);
      } else if (hasReadDurable && positions != null) {
        dependency = Math.max(dependency, positions.journal.readPosition());
      }
      return Math.max(position, dependency);
    } finally {
      finish(position);
    }
  }

  /// Effects that outlasted a listener's failure would be logged again, after later writes.
  private void finish(long position) {
    try {
      if (interestsListeners) {
        interestsListeners = false;
        changes.setPosition(Math.max(position, dependency));
        listeners.tell(changes);
      }
    } finally {
      clear();
      dependency = 0;
      hasReadDurable = false;
      while (positions != null && writtenCount > 0) {
        positions.settle(writtenPlaces[--writtenCount], position);
      }
    }
  }

  @Override
  public void close() {
    heard.close();
    logged.close();
  }

  private @Nullable Effects prepare(boolean isHeard, boolean isLogged, long payloadBytes) {
    if (!isHeard && !isLogged) {
      return null;
    }
    isInvolved = true;
    if (isHeard) {
      interestsListeners = true;
      heard.reserve(payloadBytes);
    }
    if (isLogged) {
      logged.reserve(payloadBytes);
    }
    return destination(isHeard, isLogged);
  }

  @SuppressWarnings("ReferenceEquality") // Each destination exists once.
  private boolean reaches(@Nullable Effects effects, EffectBuffer buffer) {
    return effects == buffer || effects == heardAndLogged;
  }

  private void clear() {
    heard.clear();
    logged.clear();
  }

  private boolean isJournaled() {
    return positions != null && !bypassesJournal && positions.journal.isRecording();
  }

  private void markWritten(int database, int partition) {
    reading(database, partition);
    int place = Objects.requireNonNull(positions).place(database, partition);
    if (positions.markPending(place)) {
      if (writtenCount == writtenPlaces.length) {
        writtenPlaces = Arrays.copyOf(writtenPlaces, 2 * writtenCount);
      }
      writtenPlaces[writtenCount++] = place;
    }
  }
}
