package io.santoku.network;

import static java.lang.System.Logger.Level.DEBUG;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/// Makes an [SslHandler] look like a socket to a [Connection].
///
/// An [Outbox] takes the release of a chunk to mean that the kernel has it, and back-pressure and
/// every output limit rest on that. An `SslHandler` would encrypt and release all that it is given,
/// however little the client reads. So it is given one batch at a time, and the batch is kept here
/// until the kernel has taken its records.
final class PlaintextHandler extends ChannelDuplexHandler {
  private static final System.Logger LOG = System.getLogger(PlaintextHandler.class.getName());

  /// It also bounds how long one connection keeps its event loop encrypting.
  private static final int BATCH_BYTES = 256 << 10;

  private final SslHandler tls;
  private final ChunkPool chunks;
  private final Deque<ByteBuf> waiting = new ArrayDeque<>(2);
  private final List<ByteBuf> batch = new ArrayList<>(2);

  PlaintextHandler(SslHandler tls, ChunkPool chunks) {
    this.tls = tls;
    this.chunks = chunks;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    var plaintext = (ByteBuf) message;
    try {
      while (plaintext.isReadable()) {
        context.fireChannelRead(chunks.takeFilledFrom(plaintext));
      }
    } finally {
      plaintext.release();
    }
  }

  /// An outbox passes only the void promise.
  @Override
  public void write(ChannelHandlerContext context, Object chunk, ChannelPromise unused) {
    waiting.add((ByteBuf) chunk);
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    if (!context.channel().isActive()) {
      releaseWaiting();
    } else if (batch.isEmpty() && !waiting.isEmpty()) {
      sendBatch(context);
    }
  }

  /// A client that has replies on their way is not told: it would have to read them first.
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    releaseWaiting();
    ChannelHandlerContext beneath = batch.isEmpty() ? null : context.pipeline().context(tls);
    var _ = (beneath == null ? context : beneath).close(promise);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    releaseWaiting();
    context.fireChannelInactive();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    switch (event) {
      case SslHandshakeCompletionEvent handshake when handshake.isSuccess() ->
          forbidRenegotiation(tls.engine());
      case SslHandshakeCompletionEvent handshake -> logFailure(context, handshake.cause());
      case SslCloseCompletionEvent closeNotify when closeNotify.isSuccess() ->
          context.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
      default -> context.fireUserEventTriggered(event);
    }
  }

  /// Whatever the engine makes of a client's bytes is the client's fault, and no bug of ours.
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof DecoderException) {
      var _ = context.channel().close();
    } else {
      context.fireExceptionCaught(cause);
    }
  }

  private void sendBatch(ChannelHandlerContext context) {
    ChannelPromise sent = context.newPromise();
    sent.addListener(outcome -> batchEnded(context, outcome.isSuccess()));
    int bytes = 0;
    boolean isLast;
    do {
      ByteBuf chunk = waiting.remove();
      batch.add(chunk);
      bytes += chunk.capacity();
      isLast = waiting.isEmpty() || bytes >= BATCH_BYTES;
      // A slice, which the SslHandler cannot append to or move through.
      var _ = context.write(chunk.retainedSlice(), isLast ? sent : context.voidPromise());
    } while (!isLast);
    context.flush();
  }

  private void batchEnded(ChannelHandlerContext context, boolean wasSent) {
    batch.forEach(ByteBuf::release);
    batch.clear();
    if (!wasSent) {
      var _ = context.channel().close();
    } else if (!waiting.isEmpty()) {
      // This is called from inside the write path, and other clients should have a go.
      context.executor().execute(() -> flush(context));
    }
  }

  private void releaseWaiting() {
    while (!waiting.isEmpty()) {
      waiting.remove().release();
    }
  }

  /// In TLS 1.2 a client could demand handshakes without end. The JDK's own switch is for the whole
  /// JVM, so the engine is left with no cipher to agree on.
  private static void forbidRenegotiation(SSLEngine engine) {
    if (engine.getSession().getProtocol().equals("TLSv1.2")) {
      engine.setEnabledCipherSuites(new String[0]);
    }
  }

  private static void logFailure(ChannelHandlerContext context, @Nullable Throwable cause) {
    // That exception may quote what was sent, which is often AUTH and a password.
    String reason =
        cause instanceof NotSslRecordException ? "it does not speak TLS" : String.valueOf(cause);
    LOG.log(DEBUG, "No TLS handshake with " + context.channel().remoteAddress() + ": " + reason);
  }
}
