package io.santoku.cluster.member;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Role;
import io.santoku.engine.Threads;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Has another voter lead. Writes go on until that one has nearly caught up. Thread-safe.
public final class Handover implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Handover.class.getName());
  private static final long POLL_NANOS = 2_000_000;
  private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(2);

  /// How far it has come.
  public enum State {
    NONE,
    WAITING,
    TRANSFERRING
  }

  private final Replica replica;
  private final Membership membership;
  private final Duration electionTimeout;
  private final AtomicReference<State> state = new AtomicReference<>(State.NONE);
  private volatile boolean isAborted;
  private volatile @Nullable Thread thread;

  public Handover(Replica replica, Membership membership, Duration electionTimeout) {
    this.replica = replica;
    this.membership = membership;
    this.electionTimeout = electionTimeout;
  }

  /// The voters that could take over.
  public static List<View.Member> candidates(View view) {
    return view.others().stream().filter(member -> member.isVoter() && member.isAlive()).toList();
  }

  public State state() {
    return Objects.requireNonNull(state.get());
  }

  /// Returns false if one is under way.
  ///
  /// @param wanted null for the voter that is furthest
  /// @param patience how long that may take to catch up
  public synchronized boolean begin(@Nullable PeerId wanted, Duration patience) {
    if (!state.compareAndSet(State.NONE, State.WAITING)) {
      return false;
    }
    isAborted = false;
    thread =
        Thread.ofPlatform()
            .name("santoku-handover")
            .start(() -> {
              try {
                run(wanted, patience);
              } finally {
                state.set(State.NONE);
              }
            });
    return true;
  }

  /// Returns false if none is under way. It is too late once the successor has been asked.
  public boolean abort() {
    isAborted = true;
    return state() != State.NONE;
  }

  /// Returns when the latest has ended.
  public void await() {
    Thread last = thread;
    if (last != null) {
      Threads.joinUninterruptibly(last);
    }
  }

  @Override
  public void close() {
    isAborted = true;
    await();
  }

  private void run(@Nullable PeerId wanted, Duration patience) {
    PeerId successor = awaitSuccessor(wanted, patience);
    if (successor == null) {
      LOG.log(
          WARNING,
          "Not handing over, as " + (isAborted ? "that was aborted" : "no voter caught up"));
      return;
    }
    state.set(State.TRANSFERRING);
    LOG.log(INFO, "Handing over to " + successor);
    Status status = replica.handOver(successor, DRAIN_PATIENCE);
    if (!status.isOk()) {
      LOG.log(WARNING, "Cannot hand over: " + status.getErrorMsg());
      return;
    }
    long startNanos = System.nanoTime();
    while (!successor.equals(membership.view().self().raft().leader())
        && !hasPassed(electionTimeout.multipliedBy(2), startNanos)) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /// One that has answered since this began, with all that had been applied by then.
  private @Nullable PeerId awaitSuccessor(@Nullable PeerId wanted, Duration patience) {
    long startNanos = System.nanoTime();
    long index = replica.appliedIndex();
    for (long pause = POLL_NANOS;
        !isAborted && replica.store().role() == Role.PRIMARY && !hasPassed(patience, startNanos);
        pause = Math.min(2 * pause, 25 * POLL_NANOS)) {
      membership.pollAfter(0);
      LockSupport.parkNanos(pause);
      View view = membership.view();
      Optional<Report> best =
          candidates(view).stream()
              .filter(member -> wanted == null || wanted.equals(member.id()))
              .filter(member -> member.heardNanos() - startNanos > 0)
              .map(member -> Objects.requireNonNull(member.report()))
              .filter(report -> report.raft().lastIndex() >= index)
              .max(Comparator.comparingLong(report -> report.raft().appliedIndex()));
      if (best.isPresent()) {
        return best.get().id();
      }
    }
    return null;
  }

  private static boolean hasPassed(Duration time, long sinceNanos) {
    return Duration.ofNanos(System.nanoTime() - sinceNanos).compareTo(time) >= 0;
  }
}
