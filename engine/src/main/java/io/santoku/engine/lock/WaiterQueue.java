package io.santoku.engine.lock;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/// Gives waiters their turns one at a time, first come, first served. Thread-safe.
///
/// Most waiters are single commands that met a wide transaction and would succeed as soon as it
/// ends. So when a turn ends, each waiter that arrived during it is woken once to try again without
/// a turn; otherwise they would all have to pass one by one. A connection waits at most once at a
/// time, which bounds the queue.
final class WaiterQueue {
  private final SequencedSet<Waiter> queue = new LinkedHashSet<>();
  private final SequencedSet<Waiter> newcomers = new LinkedHashSet<>();

  synchronized Waiter join(Runnable wake) {
    var waiter = new Waiter(wake);
    if (queue.isEmpty()) {
      waiter.giveTurn();
    } else {
      newcomers.add(waiter);
    }
    queue.add(waiter);
    return waiter;
  }

  void leave(Waiter waiter) {
    var woken = new ArrayList<Waiter>();
    synchronized (this) {
      newcomers.remove(waiter);
      if (queue.remove(waiter) && waiter.hasTurn() && !queue.isEmpty()) {
        Waiter next = queue.getFirst();
        next.giveTurn();
        newcomers.addFirst(next);
        woken.addAll(newcomers);
        newcomers.clear();
      }
    }
    for (Waiter next : woken) {
      next.wake.run();
    }
  }
}
