package io.santoku.cluster.member;

import io.santoku.cluster.replica.Replica;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/// Counts the other nodes that hold a leader's writes, by asking them. Thread-safe.
public final class Holders {
  private static final long MAX_PAUSE_MILLIS = 50;

  private final Replica replica;
  private final Membership membership;
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final AtomicLong nextPollNanos = new AtomicLong(System.nanoTime());

  /// An entry of the term in which this node last led.
  private volatile Landmark landmark = new Landmark(-1, 0);

  private record Landmark(long term, long index) {}

  private record Waiter(long index, boolean isSynced, IntConsumer count, long sinceNanos) {}

  public Holders(Replica replica, Membership membership) {
    this.replica = replica;
    this.membership = membership;
    membership.addObserver(this::recount);
  }

  /// Tells `count` how many hold everything up to a journal position, until `wait` is done.
  public void count(long position, boolean isSynced, IntConsumer count, CompletableFuture<?> wait) {
    var _ =
        replica
            .whenCommitted(position)
            .thenAccept(isCommitted -> {
              if (isCommitted) {
                long index = position == 0 ? 0 : replica.appliedIndex();
                var waiter = new Waiter(index, isSynced, count, System.nanoTime());
                if (!tell(waiter, membership.view()) && !wait.isDone()) {
                  waiters.add(waiter);
                  var _ = wait.whenComplete((_, _) -> waiters.remove(waiter));
                  pollWithin(0);
                }
              }
            });
  }

  private void recount() {
    View view = membership.view();
    Report own = view.self();
    if (own.isLeading()
        && landmark.term != own.raft().term()
        && own.id().equals(own.raft().leader())) {
      landmark = new Landmark(own.raft().term(), own.raft().lastIndex());
    }
    waiters.removeIf(waiter -> tell(waiter, view));
    // The longer a wait has lasted, the less a moment more matters.
    waiters.stream()
        .mapToLong(waiter -> (System.nanoTime() - waiter.sinceNanos) / 4_000_000)
        .min()
        .ifPresent(millis -> pollWithin(Math.clamp(millis, 1, MAX_PAUSE_MILLIS)));
  }

  private void pollWithin(long millis) {
    long now = System.nanoTime();
    long due = now + millis * 1_000_000;
    long planned = nextPollNanos.get();
    if ((planned - now <= 0 || due - planned < 0) && nextPollNanos.compareAndSet(planned, due)) {
      membership.pollAfter(millis);
    }
  }

  /// Returns whether all hold it.
  private boolean tell(Waiter waiter, View view) {
    List<View.Member> others = view.others();
    int holders = (int) others.stream().filter(member -> holds(member, waiter)).count();
    waiter.count.accept(holders);
    return holders == others.size();
  }

  /// A node applies only what it has synced, but learns of a commit late. Once it has applied an
  /// entry of this leader's, though, whatever it appends in the same term is this leader's too.
  private boolean holds(View.Member member, Waiter waiter) {
    Report report = member.report();
    if (report == null || !member.isAlive()) {
      return false;
    }
    Report.Raft raft = report.raft();
    Landmark own = landmark;
    boolean followsThisLog = raft.term() == own.term && raft.appliedIndex() >= own.index;
    return (followsThisLog && !waiter.isSynced ? raft.lastIndex() : raft.appliedIndex())
        >= waiter.index;
  }
}
