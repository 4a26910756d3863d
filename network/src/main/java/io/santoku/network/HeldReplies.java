package io.santoku.network;

import io.netty.channel.EventLoop;
import io.santoku.engine.effect.Journal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;

/// The connections of one event loop whose replies wait for the journal.
///
/// The journal is asked once for all of them, and only after the loop has served every connection
/// that was ready, so that their writes are made safe together.
final class HeldReplies {
  private final EventLoop loop;
  private final Journal journal;
  private final Set<Connection> waiting = new LinkedHashSet<>();
  private boolean aboutToAsk;

  /// The earliest position that the journal is yet to answer for.
  private long asked = Long.MAX_VALUE;

  HeldReplies(EventLoop loop, Journal journal) {
    this.loop = loop;
    this.journal = journal;
  }

  long safePosition() {
    return journal.safePosition();
  }

  void add(Connection connection) {
    waiting.add(connection);
    // A reader may depend on an older write than any that is awaited so far.
    if (!aboutToAsk && connection.outbox().awaitedPosition() < asked) {
      aboutToAsk = true;
      loop.execute(this::ask);
    }
  }

  void remove(Connection connection) {
    waiting.remove(connection);
  }

  private void ask() {
    aboutToAsk = false;
    long earliest = Long.MAX_VALUE;
    for (Connection connection : waiting) {
      earliest = Math.min(earliest, connection.outbox().awaitedPosition());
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
