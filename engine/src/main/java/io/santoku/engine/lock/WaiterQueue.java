package io.santoku.engine.lock;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Gives waiters their turns one at a time, first come, first served. Thread-safe.
///
/// Most waiters are single commands that met a wide transaction and would succeed as soon as it
/// ends. So when a turn ends, each waiter that arrived during it is woken once to try again without
/// a turn; otherwise they would all have to pass one by one. A connection waits at most once at a
/// time, which bounds the queue.
///
/// A waiter that meets a lock which is held for long *steps aside*, and comes back to the front
/// when that lock is released. It then has a *claim* on the lock: no later waiter may take it for
/// long. So it steps aside at most once for each lock, however many long holders come and go.
final class WaiterQueue {
  private final SequencedSet<Waiter> queue = new LinkedHashSet<>();
  private final SequencedSet<Waiter> newcomers = new LinkedHashSet<>();

  /// Those that have stepped aside, whether or not they have come back, in the order of arrival.
  private final NavigableSet<Waiter> claimants =
      new TreeSet<>(Comparator.comparingLong(waiter -> waiter.ticket));

  /// Those of them that stepped aside for an earlier one's claim, and have not come back.
  private final Set<Waiter> deferring = new HashSet<>();

  /// The one whose turn it is. It is not in the queue, which a lone waiter thus never touches.
  private @Nullable Waiter first;

  private long tickets;

  synchronized Waiter join(Runnable wake, boolean isLong) {
    var waiter = new Waiter(wake, tickets++, isLong);
    if (first == null) {
      first = waiter;
      waiter.setHasTurn(true);
    } else {
      newcomers.add(waiter);
      queue.add(waiter);
    }
    return waiter;
  }

  void leave(Waiter waiter) {
    List<Waiter> woken = List.of();
    synchronized (this) {
      if (waiter.claimed != null) {
        claimants.remove(waiter);
        deferring.remove(waiter);
        if (!deferring.isEmpty()) {
          bringBack(deferring::contains);
        }
      }
      if (waiter.equals(first) || first == null) {
        woken = passTurn();
      } else {
        newcomers.remove(waiter);
        queue.remove(waiter);
      }
    }
    wake(woken);
  }

  /// Takes the turn from its holder if `obstacle` names a lock, and returns whether it did. That is
  /// asked under the monitor, so that the [release][#released] of the lock cannot be missed.
  boolean stepAside(Waiter waiter, IntSupplier obstacle) {
    List<Waiter> woken;
    synchronized (this) {
      int lock = obstacle.getAsInt();
      if (lock == Waiter.NONE) {
        return false;
      }
      if (waiter.claimed == null) {
        waiter.claimed = new LockSet();
        claimants.add(waiter);
      }
      waiter.claimed.add(lock);
      waiter.asideFor = lock;
      if (waiter.isLong && isClaimedBefore(waiter.ticket, lock)) {
        deferring.add(waiter);
      }
      waiter.setHasTurn(false);
      woken = passTurn();
    }
    wake(woken);
    return true;
  }

  /// Brings back those that wait for any of these locks, which were held for long.
  void released(LockSet locks) {
    List<Waiter> woken;
    synchronized (this) {
      woken = bringBack(waiter -> locks.contains(waiter.asideFor));
      if (first == null) {
        passTurn();
      }
    }
    wake(woken);
  }

  /// Whether a waiter that arrived before this ticket has a claim on a lock.
  synchronized boolean isClaimedBefore(long ticket, int lock) {
    for (Waiter claimant : claimants) {
      if (claimant.ticket < ticket && claimant.claimed != null && claimant.claimed.contains(lock)) {
        return true;
      }
    }
    return false;
  }

  private List<Waiter> bringBack(Predicate<Waiter> isDue) {
    var back = new ArrayList<Waiter>();
    for (Waiter waiter : claimants.descendingSet()) {
      if (waiter.asideFor != Waiter.NONE && isDue.test(waiter)) {
        waiter.asideFor = Waiter.NONE;
        deferring.remove(waiter);
        queue.addFirst(waiter);
        back.add(waiter);
      }
    }
    return back.reversed();
  }

  /// Returns whom to wake.
  private List<Waiter> passTurn() {
    first = queue.isEmpty() ? null : queue.removeFirst();
    if (first == null) {
      return List.of();
    }
    first.setHasTurn(true);
    newcomers.addFirst(first);
    List<Waiter> woken = List.copyOf(newcomers);
    newcomers.clear();
    return woken;
  }

  private static void wake(List<Waiter> waiters) {
    waiters.forEach(waiter -> waiter.wake.run());
  }
}
