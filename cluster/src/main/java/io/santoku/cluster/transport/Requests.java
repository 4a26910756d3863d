package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcProcessor;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.impl.core.GetFileRequestProcessor;
import com.alipay.sofa.jraft.rpc.impl.core.InstallSnapshotRequestProcessor;
import com.alipay.sofa.jraft.rpc.impl.core.NodeRequestProcessor;
import com.alipay.sofa.jraft.rpc.impl.core.ReadIndexRequestProcessor;
import com.alipay.sofa.jraft.rpc.impl.core.TimeoutNowRequestProcessor;
import com.alipay.sofa.jraft.util.RpcFactoryHelper;
import com.google.protobuf.Message;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.santoku.cluster.threads.GroupNode;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/// Takes each request from another node to whoever answers it, on a thread that suits it.
final class Requests {
  private static final long MAX_QUEUED_QUESTION_BYTES = 64 << 20;

  private final Map<Kind, RpcProcessor<?>> processors;
  private final Executor questionThread;
  private final AtomicLong queuedQuestionBytes = new AtomicLong();
  private final Map<String, Function<byte[], CompletableFuture<byte[]>>> handlers =
      new ConcurrentHashMap<>();

  Requests(Threads threads) {
    questionThread = threads.questions;
    processors =
        Map.of(
            Kind.APPEND, new AppendProcessor(),
            Kind.VOTE, new VoteProcessor(threads.brief),
            Kind.READ_INDEX, new ReadIndexRequestProcessor(threads.brief),
            Kind.TIMEOUT_NOW, new TimeoutNowRequestProcessor(threads.brief),
            Kind.GET_FILE, new GetFileRequestProcessor(threads.brief),
            Kind.INSTALL_SNAPSHOT, new InstallSnapshotRequestProcessor(threads.blocking));
  }

  void handle(String name, Function<byte[], CompletableFuture<byte[]>> handler) {
    handlers.put(name, handler);
  }

  void serve(Frame request, Channel channel) throws IOException {
    var reply = new Reply(request.id(), channel);
    RpcProcessor<?> processor = processors.get(request.kind());
    try {
      if (processor != null) {
        process(processor, request.message(), reply);
      } else if (request.kind() == Kind.QUESTION) {
        queueQuestion(request.questionName(), request.questionRequest(), reply);
      } else {
        throw new IOException(request.kind() + " is not a request");
      }
    } catch (RejectedExecutionException _) {
      reply.fail("the node is too busy");
    }
  }

  @SuppressWarnings("unchecked") // Each kind has the processor of its message.
  private static <T> void process(RpcProcessor<T> processor, Message request, Reply reply) {
    processor.executor().execute(() -> processor.handleRequest(reply, (T) request));
  }

  private void queueQuestion(String name, byte[] request, Reply reply) {
    if (queuedQuestionBytes.get() > MAX_QUEUED_QUESTION_BYTES) {
      throw new RejectedExecutionException();
    }
    questionThread.execute(() -> {
      queuedQuestionBytes.addAndGet(-request.length);
      answer(name, request, reply);
    });
    queuedQuestionBytes.addAndGet(request.length);
  }

  private void answer(String name, byte[] request, Reply reply) {
    var handler = handlers.get(name);
    if (handler == null) {
      reply.fail("the node does not answer '" + name + "'");
      return;
    }
    var _ =
        CompletableFuture.completedFuture(request)
            .thenCompose(handler)
            .thenAccept(answer -> reply.send(Frame.encodeAnswer(reply.id, answer)))
            .exceptionally(failure -> {
              reply.fail(Reasons.of(failure));
              return null;
            });
  }

  /// Runs on the event loop, which keeps the order that a pipelined leader relies on. The leader
  /// puts the responses in order itself. JRaft's own processor does that here too, with a thread
  /// and a counter for each leader, which go wrong when an old connection closes after a new one
  /// opens.
  private static final class AppendProcessor extends NodeRequestProcessor<AppendEntriesRequest> {
    AppendProcessor() {
      super(Runnable::run, AppendEntriesResponse.getDefaultInstance());
    }

    @Override
    protected Message processRequest0(
        RaftServerService node, AppendEntriesRequest request, RpcRequestClosure done) {
      if (request.getEntriesCount() > 0
          && node instanceof GroupNode group
          && group.isBacklogged()) {
        return RpcFactoryHelper.responseFactory()
            .newResponse(defaultResp(), RaftError.EBUSY, "the follower is behind with its log");
      }
      return node.handleAppendEntriesRequest(request, done);
    }

    @Override
    protected String getPeerId(AppendEntriesRequest request) {
      return request.getPeerId();
    }

    @Override
    protected String getGroupId(AppendEntriesRequest request) {
      return request.getGroupId();
    }

    @Override
    public String interest() {
      return AppendEntriesRequest.class.getName();
    }
  }

  private record Reply(long id, Channel channel) implements RpcContext {
    @Override
    public void sendResponse(Object response) {
      send(Frame.encode(id, (Message) response));
    }

    @Override
    public Connection getConnection() {
      throw new UnsupportedOperationException("no processor here keeps state in a connection");
    }

    @Override
    public String getRemoteAddress() {
      return String.valueOf(channel.remoteAddress());
    }

    void fail(String reason) {
      send(Frame.encodeFailure(id, reason));
    }

    void send(ByteBuf frame) {
      if (channel.isActive()) {
        var _ = channel.writeAndFlush(frame);
      }
    }
  }
}
