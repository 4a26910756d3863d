package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.util.SignalHelper;
import com.alipay.sofa.jraft.util.Utils;
import io.santoku.cluster.log.StorageFactory;
import io.santoku.cluster.threads.ClosurePools;
import io.santoku.network.tls.TlsContext;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One node's end of the traffic between nodes, for any number of Raft groups. Thread-safe.
///
/// A node opens two connections to each node that it calls, on which the answers come back: one for
/// Raft, and one for [questions][#ask], so that no flood of those holds up a heartbeat. Neither is
/// of any use until both ends have proved the secret in a [Handshake].
public final class NodeTransport implements AutoCloseable {
  /// JRaft keeps a third of them, for the responses to votes and reads.
  private static final int RESPONSE_THREADS = 6;

  /// JRaft grows its buffer for one in fixed steps, so the cost goes by the square of their number.
  private static final int SNAPSHOT_BYTES_PER_REQUEST =
      Math.max(64 << 10, 8 * Utils.RAFT_DATA_BUF_SIZE);

  /// These two keep what is on its way to a follower within a [Link]'s bound. Heartbeats queue
  /// behind it, so with much more a burst of writes on a slow link would depose the leader.
  private static final int MAX_APPENDS_IN_FLIGHT = 32;

  private static final int BYTES_PER_APPEND = 256 << 10;

  private static final int SHARD_HEARTBEATS_PER_TIMEOUT = 4;

  static {
    // As it loads, JRaft arranges to dump files into the working directory at a signal.
    try {
      MethodHandles.lookup().ensureInitialized(NodeImpl.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("JRaft's node is not public", e);
    }
    SignalHelper.addSignal(SignalHelper.SIG_USR2, List.of());
    ClosurePools.neverRefuse();
  }

  private final InetSocketAddress bind;
  private final PeerId self;
  private final Identity identity;
  private final Threads threads;
  private final Requests requests;
  private final Streams streams;
  private final Listener listener;
  private final Links raftLinks;
  private final Links questionLinks;
  private boolean isListening;

  /// @param self the address at which others reach it
  public NodeTransport(
      InetSocketAddress bind, PeerId self, String secret, @Nullable TlsContext tls) {
    this.bind = bind;
    this.self = self;
    identity = new Identity(self.getEndpoint().toString(), secret, tls);
    threads = new Threads();
    requests = new Requests(threads);
    streams = new Streams(identity, threads.blocking);
    listener = new Listener(identity, requests, streams);
    raftLinks = new Links(identity, threads.outgoing, threads.blocking);
    questionLinks = new Links(identity, threads.outgoing, threads.blocking);
  }

  /// Listens. It must come before any Raft node starts, but [#ask] works without it.
  public synchronized void start() throws IOException {
    listener.bind(bind, threads.incoming);
    NodeManager.getInstance().addAddress(self.getEndpoint());
    isListening = true;
  }

  /// For one Raft node, with this transport and our log. A copy of them will not do.
  public NodeOptions newNodeOptions() {
    return newLinkedOptions();
  }

  /// Likewise for one of many shards, which share threads and send fewer heartbeats.
  ///
  /// @param electionTimeout that of a replica set
  public NodeOptions newShardOptions(Duration electionTimeout) {
    int timeoutMillis = Math.toIntExact(shardTimeout(electionTimeout).toMillis());
    LinkedOptions options = newLinkedOptions();
    options.shareThreads(threads.machines);
    options.setElectionTimeoutMs(timeoutMillis);
    options.getRaftOptions().setElectionHeartbeatFactor(SHARD_HEARTBEATS_PER_TIMEOUT);
    options.getRaftOptions().setMaxElectionDelayMs(timeoutMillis / 2);
    return options;
  }

  /// A shard's election timeout, from that of a replica set.
  public static Duration shardTimeout(Duration electionTimeout) {
    return electionTimeout.multipliedBy(2);
  }

  private LinkedOptions newLinkedOptions() {
    var options = new LinkedOptions(raftLinks);
    options.setServiceFactory(new StorageFactory());
    options.setAppendEntriesExecutors(threads.replication);
    options.setRpcProcessorThreadPoolSize(RESPONSE_THREADS);
    options.setTimerPoolSize(1);
    options.setDisableCli(true);
    options.getRaftOptions().setMaxByteCountPerRpc(SNAPSHOT_BYTES_PER_REQUEST);
    options.getRaftOptions().setMaxBodySize(BYTES_PER_APPEND);
    options.getRaftOptions().setMaxReplicatorInflightMsgs(MAX_APPENDS_IN_FLIGHT);
    return options;
  }

  /// For the connections made from now on, as when certificates have been renewed.
  public void setTls(TlsContext tls) {
    identity.tls = tls;
  }

  public Streams streams() {
    return streams;
  }

  /// Answers what others [#ask] under that name. All handlers are called on one thread, in the
  /// order in which a node asked, so they must not wait.
  public void handle(String name, Function<byte[], CompletableFuture<byte[]>> handler) {
    requests.handle(name, handler);
  }

  /// Never waits. It fails with a `TimeoutException`, or with an [IOException] that has the reason
  /// or the handler's message; unless that is a [NotSentException], the handler may have run all
  /// the same. A request or an answer may have up to 64 MB.
  public CompletableFuture<byte[]> ask(PeerId peer, String name, byte[] request, Duration timeout) {
    var answer = new CompletableFuture<byte[]>();
    var _ =
        questionLinks
            .call(
                peer.getEndpoint(),
                id -> Frame.encodeQuestion(id, name, request),
                timeout.toMillis())
            .whenComplete((frame, failure) ->
                Threads.runOn(
                    threads.brief,
                    () -> {
                      if (failure == null) {
                        answer.complete(frame.body());
                      } else {
                        answer.completeExceptionally(failure);
                      }
                    }));
    return answer;
  }

  /// Its Raft nodes must have been shut down.
  @Override
  public synchronized void close() {
    if (isListening) {
      NodeManager.getInstance().removeAddress(self.getEndpoint());
      listener.close();
      isListening = false;
    }
    raftLinks.close();
    questionLinks.close();
    threads.close();
  }
}
