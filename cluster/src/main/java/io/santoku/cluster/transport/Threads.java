package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.util.concurrent.DefaultFixedThreadsExecutorGroupFactory;
import com.alipay.sofa.jraft.util.concurrent.FixedThreadsExecutorGroup;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.santoku.cluster.threads.LentThreads;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// A transport's threads, which all its groups share. Those of the pools end when they are idle.
final class Threads {
  private static final int MAX_QUEUED = 65_536;
  private static final int IDLE_SECONDS = 30;
  private static final int MAX_SHUTDOWN_SECONDS = 5;

  /// Never waits, so that deadlines are kept.
  final EventLoop outgoing = newLoop("out");

  /// May wait for a node's lock, which holds back the leader that sends too much.
  final EventLoop incoming = newLoop("in");

  final ExecutorService brief = newQueuedPool("worker", 4);
  final ExecutorService questions = newQueuedPool("questions", 1);

  /// For downloading snapshots and looking up names.
  final ExecutorService blocking = newPool("waiter", 0, 64, new SynchronousQueue<>());

  /// For the state machines of shards.
  final LentThreads machines = new LentThreads();

  private final ExecutorService[] replicators = {
    newQueuedPool("replicator-a", 1), newQueuedPool("replicator-b", 1)
  };

  /// On which a leader takes its followers' responses.
  final FixedThreadsExecutorGroup replication =
      DefaultFixedThreadsExecutorGroupFactory.INSTANCE.newExecutorGroup(replicators);

  /// For what someone may be waiting for, and so must run even if the pool is full or shut down.
  static void runOn(Executor pool, Runnable completion) {
    try {
      pool.execute(completion);
    } catch (RejectedExecutionException _) {
      Thread.startVirtualThread(completion);
    }
  }

  void close() {
    for (EventLoop loop : List.of(incoming, outgoing)) {
      var _ =
          loop.parent()
              .shutdownGracefully(0, MAX_SHUTDOWN_SECONDS, TimeUnit.SECONDS)
              .awaitUninterruptibly(MAX_SHUTDOWN_SECONDS, TimeUnit.SECONDS);
    }
    List.of(brief, questions, blocking).forEach(ExecutorService::shutdown);
    List.of(replicators).forEach(ExecutorService::shutdown);
    machines.close();
  }

  private static EventLoop newLoop(String name) {
    return new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("santoku-raft-" + name, true), NioIoHandler.newFactory())
        .next();
  }

  private static ExecutorService newQueuedPool(String name, int threads) {
    return newPool(name, threads, threads, new LinkedBlockingQueue<>(MAX_QUEUED));
  }

  private static ExecutorService newPool(
      String name, int threads, int maxThreads, BlockingQueue<Runnable> queue) {
    ThreadFactory factory =
        Thread.ofPlatform().daemon().name("santoku-raft-" + name + "-", 1).factory();
    var pool =
        new ThreadPoolExecutor(threads, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, queue, factory);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
