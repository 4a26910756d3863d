package io.santoku.cluster.forward;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.santoku.network.Worker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Carries [Message]s between one of this node's workers and one of another's. Its socket has a
/// loop of its own, to and from which they cross in batches.
///
/// It always reads: each passage bounds what it has on its way. An empty block shows that its
/// sender is alive.
final class Wire extends SimpleChannelInboundHandler<ByteBuf> {
  private static final System.Logger LOG = System.getLogger(Wire.class.getName());

  private static final int BLOCK_BYTES = 64 << 10;
  private static final int BEAT_MILLIS = 500;

  /// Counted in beats, so that a pause of this node's is not blamed on the other.
  private static final int MAX_SILENT_BEATS = 8;

  /// Called on the worker.
  interface End {
    void receive(Message message);

    /// Is told, by passage, how many requests the other end may have got.
    void closed(Map<Long, Long> writtenRequests);
  }

  private final Worker worker;
  private final EventLoop loop;
  private final End end;
  private final boolean isListening;

  /// The worker's.
  private List<Message> batch = new ArrayList<>();

  // These belong to the socket's loop.
  private final MessageQueue outgoing = new MessageQueue();
  private final MessageAssembly assembly = new MessageAssembly();
  private List<Message> incoming = new ArrayList<>();
  private @Nullable ChannelHandlerContext socket;
  private boolean maySend;
  private boolean isClosed;
  private int silentBeats;

  Wire(Worker worker, EventLoop loop, End end, boolean isListening) {
    this.worker = worker;
    this.loop = loop;
    this.end = end;
    this.isListening = isListening;
  }

  /// For the worker. Whatever it sends before it next looks at its tasks leaves in one write.
  void send(Message message) {
    if (batch.isEmpty()) {
      worker.execute(this::handOver);
    }
    batch.add(message);
  }

  /// For one that never got a socket. Any thread may call it.
  void giveUp() {
    onLoop(this::close);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    socket = context;
    maySend = isListening;
    beat(context);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf block) {
    silentBeats = 0;
    assembly.read(block, incoming);
    if (!maySend) {
      maySend = true;
      write();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    deliver();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    // Later, as this may be called from within a write.
    onLoop(this::write);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) {
      LOG.log(System.Logger.Level.WARNING, "Closing a tunnel to another node", cause);
    }
    close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    close();
  }

  private void handOver() {
    List<Message> messages = batch;
    batch = new ArrayList<>();
    onLoop(() -> {
      if (!isClosed) {
        messages.forEach(outgoing::add);
        write();
      }
    });
  }

  private void write() {
    while (socket != null && maySend && !outgoing.isEmpty() && socket.channel().isWritable()) {
      ChannelHandlerContext context = socket;
      ByteBuf block = context.alloc().ioBuffer().writeInt(0);
      while (!outgoing.isEmpty() && block.writerIndex() < BLOCK_BYTES) {
        outgoing.writeSome(block);
      }
      block.setInt(0, block.writerIndex() - Integer.BYTES);
      var _ = context.writeAndFlush(block, context.voidPromise());
    }
  }

  private void beat(ChannelHandlerContext context) {
    if (++silentBeats > MAX_SILENT_BEATS || !context.channel().isActive()) {
      close();
    } else if (!isClosed) {
      if (maySend) {
        var _ = context.writeAndFlush(context.alloc().ioBuffer(Integer.BYTES).writeInt(0));
      }
      var _ = loop.schedule(() -> beat(context), BEAT_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void deliver() {
    if (!incoming.isEmpty() && !isClosed) {
      List<Message> messages = incoming;
      incoming = new ArrayList<>();
      worker.execute(() -> messages.forEach(end::receive));
    }
  }

  private void close() {
    if (isClosed) {
      return;
    }
    deliver();
    isClosed = true;
    ChannelHandlerContext context = socket;
    socket = null;
    if (context != null) {
      var _ = context.close();
    }
    worker.execute(() -> end.closed(outgoing.writtenRequests()));
  }

  private void onLoop(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException stopped) {
      // The workers have stopped before it.
    }
  }
}
