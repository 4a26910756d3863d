package io.santoku.engine.lock;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// Gives waiters their turns one at a time, first come, first served. Thread-safe.
///
/// Most waiters are single commands that met a wide transaction and would succeed as soon as it
/// ends. So when a turn ends, each waiter that arrived during it is woken once to try again without
/// a turn; otherwise they would all have to pass one by one. A connection waits at most once at a
/// time, which bounds the queue.
final class WaiterQueue {
  private final SequencedSet<Waiter> queue = new LinkedHashSet<>();
  private final SequencedSet<Waiter> newcomers = new LinkedHashSet<>();

  /// The one whose turn it is. It is not in the queue, which a lone waiter thus never touches.
  private @Nullable Waiter first;

  synchronized Waiter join(Runnable wake) {
    var waiter = new Waiter(wake);
    if (first == null) {
      first = waiter;
      waiter.giveTurn();
    } else {
      newcomers.add(waiter);
      queue.add(waiter);
    }
    return waiter;
  }

  void leave(Waiter waiter) {
    List<Waiter> woken;
    synchronized (this) {
      if (!waiter.equals(first)) {
        newcomers.remove(waiter);
        queue.remove(waiter);
        return;
      }
      first = queue.isEmpty() ? null : queue.removeFirst();
      if (first == null) {
        return;
      }
      first.giveTurn();
      newcomers.addFirst(first);
      woken = List.copyOf(newcomers);
      newcomers.clear();
    }
    woken.forEach(next -> next.wake.run());
  }
}
