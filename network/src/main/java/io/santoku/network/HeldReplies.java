package io.santoku.network;

import io.netty.channel.EventLoop;
import io.santoku.engine.effect.Journal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;

/// The connections of one event loop whose replies wait for one journal.
///
/// The journal is asked once for all of them, and only after the loop has served every connection
/// that was ready, so that their writes are made safe together.
final class HeldReplies {
  private final EventLoop loop;
  private final Journal journal;
  private final int number;
  private final Set<Connection> waiting = new LinkedHashSet<>();
  private boolean aboutToAsk;
  private long wanted;
  private long hastened;

  /// The earliest position that the journal is yet to answer for.
  private long asked = Long.MAX_VALUE;

  HeldReplies(EventLoop loop, Journal journal, int number) {
    this.number = number;
    this.loop = loop;
    this.journal = journal;
  }

  /// Has the journal work towards a position that a reply will wait for after some other journal's.
  void hasten(long position) {
    if (position > wanted) {
      wanted = position;
      askSoon();
    }
  }

  void add(Connection connection) {
    waiting.add(connection);
    // A reader may depend on an older write than any that is awaited so far.
    if (connection.outbox().awaitedPosition() < asked) {
      askSoon();
    }
  }

  void remove(Connection connection) {
    waiting.remove(connection);
  }

  private void askSoon() {
    if (!aboutToAsk) {
      aboutToAsk = true;
      loop.execute(this::ask);
    }
  }

  private void ask() {
    aboutToAsk = false;
    if (wanted > hastened) {
      hastened = wanted;
      journal.whenSafe(wanted, () -> {});
    }
    long earliest = Long.MAX_VALUE;
    for (Connection connection : waiting) {
      long awaited = connection.outbox().awaitedPosition();
      // One that has gone on to wait for another journal is let go at once.
      earliest = Math.min(earliest, Journal.numberOf(awaited) == number ? awaited : 0);
    }
    if (earliest < asked) {
      asked = earliest;
      journal.whenSafe(earliest, this::wakeLoop);
    }
  }

  private void wakeLoop() {
    try {
      loop.execute(this::release);
    } catch (RejectedExecutionException stopping) {
      // The connections are closed, and nothing was promised to them.
    }
  }

  private void release() {
    var woken = new ArrayList<>(waiting);
    waiting.clear();
    asked = Long.MAX_VALUE;
    woken.forEach(Connection::flush);
  }
}
