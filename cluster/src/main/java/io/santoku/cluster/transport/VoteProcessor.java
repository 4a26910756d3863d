package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.impl.core.RequestVoteRequestProcessor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.concurrent.Executor;

/// Lets a voter that has missed a change of members help elect one that it has never heard of.
///
/// JRaft refuses such a candidate its pre-vote, though not its vote. If those two are all that is
/// left of a majority, neither could ever be elected. A pre-vote promises nothing.
final class VoteProcessor extends RequestVoteRequestProcessor {
  VoteProcessor(Executor executor) {
    super(executor);
  }

  @Override
  public Message processRequest0(
      RaftServerService service, RequestVoteRequest request, RpcRequestClosure done) {
    if (request.getPreVote() && service instanceof NodeImpl node) {
      List<PeerId> voters = node.getCurrentConf().listPeers();
      if (voters.isEmpty()) {
        if (isBlankCopy(node) && request.getLastLogIndex() > 0) {
          return RequestVoteResponse.newBuilder().setTerm(0).setGranted(true).build();
        }
      } else if (!voters.contains(PeerId.parsePeer(request.getServerId()))) {
        // Under a known name it is judged like any other, by its log and the leader's silence.
        return node.handlePreVoteRequest(
            request.toBuilder().setServerId(voters.getFirst().toString()).build());
      }
    }
    return super.processRequest0(service, request, done);
  }

  /// Only a shard's copy has a number, and so is sure not to be in the place of one that knew more.
  private static boolean isBlankCopy(NodeImpl node) {
    return node.getServerId().getIdx() != 0 && node.getLeaderId() == null;
  }
}
