package io.santoku.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/// A cast at play, each actor on a thread of its own, until it is closed or one fails.
final class Performance implements AutoCloseable {
  private final List<Thread> threads;
  private final ReadWriteLock rounds = new ReentrantReadWriteLock(true);
  private final CountDownLatch end = new CountDownLatch(1);
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  /// At a pace of 2, actors play twice as often as their parts say, if they can.
  Performance(Cast cast, double pace) {
    threads =
        cast.parts().stream()
            .map(part -> Thread.ofPlatform().daemon().start(() -> repeat(part, pace)))
            .toList();
  }

  /// Returns after that long, or throws as soon as an actor has failed; [#close] then says why.
  void goOnFor(Duration duration) throws InterruptedException {
    if (end.await(duration.toNanos(), NANOSECONDS)) {
      throw new AssertionError("The soak was cut short");
    }
  }

  /// Does something while every actor is between two rounds.
  <T> T inAnInterval(Callable<T> action) throws Exception {
    rounds.writeLock().lock();
    try {
      goOnFor(Duration.ZERO);
      return action.call();
    } finally {
      rounds.writeLock().unlock();
    }
  }

  @Override
  public void close() {
    end.countDown();
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (failure.get() != null) {
      throw new AssertionError("An actor has failed", failure.get());
    }
  }

  private void repeat(Cast.Part part, double pace) {
    try {
      long nextNanos;
      do {
        nextNanos = System.nanoTime() + (long) (part.period().toNanos() / pace);
        playRound(part);
      } while (!end.await(nextNanos - System.nanoTime(), NANOSECONDS));
    } catch (Throwable e) {
      failure.compareAndSet(null, e);
      end.countDown();
    }
  }

  private void playRound(Cast.Part part) {
    rounds.readLock().lock();
    try {
      part.play();
    } finally {
      rounds.readLock().unlock();
    }
  }
}
