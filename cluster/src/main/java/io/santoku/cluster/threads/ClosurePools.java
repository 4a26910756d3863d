package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.rpc.RpcUtils;
import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;

/// The three pools that JRaft keeps for the whole JVM. They have no queue: left as they are, a
/// burst from many groups starts a hundred threads, and the rest of it is dropped. A follower whose
/// heartbeat was dropped gets no other.
public final class ClosurePools {
  private static final int MIN_THREADS = 4;

  private ClosurePools() {}

  /// Keeps them small, and has virtual threads take what finds them busy.
  public static void neverRefuse() {
    for (Object found :
        List.of(
            Internals.readDeclared(RpcUtils.class, null, "RPC_CLOSURE_EXECUTOR"),
            heldBy("GlobalThreadPoolHolder"),
            heldBy("InternalClosureExecutorHolder"))) {
      var pool = (ThreadPoolExecutor) found;
      pool.setRejectedExecutionHandler((task, _) -> Thread.startVirtualThread(task));
      pool.setMaximumPoolSize(Math.max(pool.getCorePoolSize(), MIN_THREADS));
      pool.allowCoreThreadTimeOut(true);
    }
  }

  private static Object heldBy(String holder) {
    return Internals.readDeclared(
        Internals.nested(ThreadPoolsFactory.class, holder), null, "INSTANCE");
  }
}
