package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.core.Scheduler;
import com.alipay.sofa.jraft.util.NamedThreadFactory;
import com.alipay.sofa.jraft.util.SPI;
import com.alipay.sofa.jraft.util.timer.DefaultRaftTimerFactory;
import com.alipay.sofa.jraft.util.timer.DefaultTimer;
import com.alipay.sofa.jraft.util.timer.HashedWheelTimer;
import com.alipay.sofa.jraft.util.timer.Timer;
import java.util.concurrent.TimeUnit;

/// What JRaft finds on the class path in place of its timers, each of which would wake a thread
/// every millisecond. It has no state. JRaft ends the shared threads with their last node.
@SPI(priority = 1)
public final class TimerFactory extends DefaultRaftTimerFactory {
  private static final long READ_TIMEOUT_TICK_MILLIS = 100;

  @Override
  public Timer getElectionTimer(boolean isShared, String name) {
    return isShared ? super.getElectionTimer(true, name) : new DefaultTimer(1, name);
  }

  @Override
  public Timer getVoteTimer(boolean isShared, String name) {
    return getElectionTimer(isShared, name);
  }

  @Override
  public Timer getStepDownTimer(boolean isShared, String name) {
    return getElectionTimer(isShared, name);
  }

  @Override
  public Timer getSnapshotTimer(boolean isShared, String name) {
    return getElectionTimer(isShared, name);
  }

  @Override
  public Scheduler getRaftScheduler(boolean isShared, int threads, String name) {
    Scheduler scheduler = super.getRaftScheduler(isShared, threads, name);
    return isShared ? new AlignedScheduler(scheduler) : scheduler;
  }

  /// For the timeouts of reads, which are many and need not be punctual.
  @Override
  public Timer createTimer(String name) {
    return new HashedWheelTimer(
        new NamedThreadFactory(name, true), READ_TIMEOUT_TICK_MILLIS, TimeUnit.MILLISECONDS);
  }
}
