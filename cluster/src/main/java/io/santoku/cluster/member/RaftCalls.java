package io.santoku.cluster.member;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import io.santoku.cluster.threads.CatchUps;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.TimeUnit;

/// What is asked of Raft about a group's members. A call may block, and throws with the reason.
public final class RaftCalls {
  /// Raft gives up on a new voter that is silent for one election timeout.
  private static final int MAX_TRIES_TO_CATCH_UP = 5;

  /// A new voter counts once it is this close, and until it is level writes may wait for it.
  private static final int CATCH_UP_ENTRIES = 32;

  private static final long RECHECK_MILLIS = 100;

  private RaftCalls() {}

  /// Sets who votes at first, and when a newcomer may.
  ///
  /// @param founders the voters until the log names others
  public static void configure(NodeOptions options, List<PeerId> founders) {
    options.setInitialConf(new Configuration(founders));
    options.setCatchupMargin(CATCH_UP_ENTRIES);
  }

  /// Has a follower that is still in that term begin an election, as a leader that hands over does.
  public static void stand(NodeImpl node, long term) {
    String self = node.getServerId().toString();
    node.handleTimeoutNowRequest(
        TimeoutNowRequest.newBuilder()
            .setGroupId(node.getGroupId())
            .setServerId(self)
            .setPeerId(self)
            .setTerm(term)
            .build(),
        new RpcRequestClosure(null) {
          @Override
          public void sendResponse(Message response) {}
        });
  }

  /// Returns once it has committed. A voter is added when it has nearly caught up. Even if nothing
  /// changes, it fails while an earlier change is unfinished.
  public static void change(NodeImpl node, Configuration members)
      throws IOException, InterruptedException {
    if (members.getPeers().isEmpty()) {
      throw new IOException("a set needs at least one voter");
    }
    Status status;
    int tries = 0;
    do {
      var done = new ArrayBlockingQueue<Status>(1);
      node.changePeers(members.copy(), done::offer);
      while ((status = done.poll(RECHECK_MILLIS, TimeUnit.MILLISECONDS)) == null) {
        members.getPeers().forEach(voter -> CatchUps.recheck(node, voter));
      }
    } while (status.getRaftError() == RaftError.ECATCHUP && ++tries < MAX_TRIES_TO_CATCH_UP);
    require(status);
  }

  /// Returns once a majority has confirmed the leader that this node knows.
  public static void confirm(NodeImpl node) throws IOException, InterruptedException {
    var done = new ArrayBlockingQueue<Status>(1);
    node.readIndex(
        new byte[0],
        new ReadIndexClosure() {
          @Override
          public void run(Status status, long index, byte[] context) {
            done.offer(status);
          }
        });
    require(done.take());
  }

  public static void require(Status status) throws IOException {
    if (!status.isOk()) {
      throw new IOException("Raft says: " + status.getErrorMsg());
    }
  }
}
