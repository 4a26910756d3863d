package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.InvokeTimeoutException;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/// Sends one Raft node's requests over its transport's [Links].
///
/// It calls every peer connected. JRaft would otherwise wait for a connection while it holds the
/// node's lock, and one paused peer would hold up each election. A request to a peer that is away
/// fails later instead, and JRaft tries again at the next heartbeat.
final class RaftClient implements RpcClient {
  private @Nullable Links links;
  private boolean sharesThreads;

  @Override
  public boolean init(RpcOptions options) {
    if (!(options instanceof LinkedOptions linked)) {
      throw new IllegalArgumentException("a node's options must come from its NodeTransport");
    }
    links = linked.links;
    sharesThreads = linked.lentThreads() != null;
    return true;
  }

  @Override
  public void invokeAsync(
      Endpoint peer,
      Object request,
      InvokeContext context,
      InvokeCallback callback,
      long timeoutMs) {
    // For all but appends JRaft names a pool of the node's own, which starts no thread until used.
    Executor executor =
        sharesThreads && !(request instanceof AppendEntriesRequest)
            ? Thread::startVirtualThread
            : callback.executor();
    var _ =
        Objects.requireNonNull(links)
            .call(peer, id -> Frame.encode(id, (Message) request), timeoutMs)
            .whenComplete((answer, failure) ->
                Threads.runOn(executor, () -> complete(callback, answer, failure)));
  }

  @Override
  public Object invokeSync(Endpoint peer, Object request, InvokeContext context, long timeoutMs)
      throws RemotingException {
    throw new RemotingException("nothing may wait for another node");
  }

  @Override
  public boolean checkConnection(Endpoint peer) {
    return true;
  }

  @Override
  public boolean checkConnection(Endpoint peer, boolean createIfAbsent) {
    return true;
  }

  @Override
  public void closeConnection(Endpoint peer) {
    // Other groups share it.
  }

  @Override
  public void registerConnectEventListener(ReplicatorGroup replicators) {
    // It would only start replicators that had found no connection.
  }

  @Override
  public void shutdown() {
    // The links are the transport's.
  }

  private static void complete(
      InvokeCallback callback, @Nullable Frame answer, @Nullable Throwable failure) {
    if (answer == null) {
      callback.complete(
          null,
          failure instanceof TimeoutException
              ? new InvokeTimeoutException(failure.getMessage())
              : failure);
      return;
    }
    try {
      callback.complete(answer.message(), null);
    } catch (IOException malformed) {
      callback.complete(null, malformed);
    }
  }
}
