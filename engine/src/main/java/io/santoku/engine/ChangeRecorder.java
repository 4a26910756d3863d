package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Effects;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Collects a transaction's effects and, at commit, tells the journal and the [KeyListeners].
///
/// Where nobody would listen, nothing is recorded.
final class ChangeRecorder implements AutoCloseable {
  private final KeyListeners listeners;
  private final @Nullable Positions positions;
  private final EffectBuffer effects;
  private final KeyChanges changes;
  private int[] writtenPlaces = new int[16];
  private int writtenCount;
  private long dependency;
  private boolean interestsListeners;
  private boolean isDisowned;

  ChangeRecorder(Transaction transaction) {
    Store store = transaction.store();
    this.listeners = store.listeners;
    this.positions = store.positions;
    this.effects = new EffectBuffer(store.allocator);
    this.changes = new KeyChanges(transaction, effects);
  }

  void disown() {
    isDisowned = true;
  }

  void reading(int database, int partition) {
    if (positions != null && isJournaled()) {
      dependency = Math.max(dependency, positions.lastWrite(Positions.place(database, partition)));
    }
  }

  /// Call before changing anything, as it may fail. Returns where the effect is to go, if anywhere.
  @Nullable Effects writing(int database, int partition, long payloadBytes) {
    if (listeners.haveInterestIn(partition)) {
      interestsListeners = true;
    } else if (!isJournaled()) {
      return null;
    }
    effects.reserve(payloadBytes);
    markWritten(database, partition);
    return effects;
  }

  /// As [#writing], for a change to a whole database.
  @Nullable Effects writingAll(int database) {
    if (listeners.haveAnyInterest()) {
      interestsListeners = true;
    } else if (!isJournaled()) {
      return null;
    }
    effects.reserve(0);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      markWritten(database, partition);
    }
    return effects;
  }

  /// Makes more room than [#writing] did, and may fail as that can.
  void reserve(long payloadBytes) {
    effects.reserve(payloadBytes);
  }

  int mark() {
    return effects.length();
  }

  /// A [#mark] that can be rewound to.
  int sealedMark() {
    effects.seal();
    return mark();
  }

  void rewind(int mark) {
    effects.truncate(mark);
  }

  /// Returns the position that must be safe before anyone may learn what the transaction saw.
  long commit(Transaction transaction) {
    long position = 0;
    try {
      if (isDisowned) {
        effects.clear();
      }
      if (effects.length() > 0 && positions != null && isJournaled()) {
        position = positions.journal.append(transaction.nowMillis(), effects);
      }
      return Math.max(position, dependency);
    } finally {
      if (interestsListeners) {
        interestsListeners = false;
        changes.setPosition(Math.max(position, dependency));
        listeners.tell(changes);
      }
      effects.clear();
      dependency = 0;
      while (positions != null && writtenCount > 0) {
        positions.settle(writtenPlaces[--writtenCount], position);
      }
    }
  }

  @Override
  public void close() {
    effects.close();
  }

  private boolean isJournaled() {
    return positions != null && positions.journal.isRecording();
  }

  private void markWritten(int database, int partition) {
    int place = Positions.place(database, partition);
    reading(database, partition);
    if (positions != null && positions.markPending(place)) {
      if (writtenCount == writtenPlaces.length) {
        writtenPlaces = Arrays.copyOf(writtenPlaces, 2 * writtenCount);
      }
      writtenPlaces[writtenCount++] = place;
    }
  }
}
