package io.santoku.network;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import io.santoku.network.tls.TlsContext;

/// Puts TLS under one event loop's connections, which notice nothing of it:
///
///     socket - CiphertextHandler - SslHandler - PlaintextHandler - ConnectionHandler
///
/// The JDK's engine works on the Java heap, and the handlers beside it copy to and from [Chunk]s.
/// So TLS takes no off-heap memory but the server's own, which is counted, and gone when it closes.
final class TlsLayer implements Worker.Local {
  private static final long MAX_HANDSHAKE_MILLIS = 10_000;
  private static final long MAX_CLOSE_NOTIFY_MILLIS = 500;

  // The pool grows by 256 KB.
  private static final int PAGE_BYTES = 8192;
  private static final int LOG2_PAGES_PER_BLOCK = 5;
  private static final int CACHED_BUFFERS_PER_SIZE = 16;

  private final Worker worker;
  private final ByteBufAllocator heap =
      new PooledByteBufAllocator(
          /* preferDirect= */ false,
          /* nHeapArena= */ 1,
          /* nDirectArena= */ 0,
          PAGE_BYTES,
          LOG2_PAGES_PER_BLOCK,
          CACHED_BUFFERS_PER_SIZE,
          CACHED_BUFFERS_PER_SIZE,
          /* useCacheForAllThreads= */ false);

  TlsLayer(Worker worker) {
    this.worker = worker;
  }

  void addTo(Channel channel, TlsContext context) {
    long stallMillis = worker.network().limits().stallTimeout().toMillis();
    var tls = new SslHandler(context.newEngine());
    tls.setHandshakeTimeoutMillis(Math.min(stallMillis, MAX_HANDSHAKE_MILLIS));
    tls.setCloseNotifyFlushTimeoutMillis(MAX_CLOSE_NOTIFY_MILLIS);
    channel.config().setAllocator(heap);
    channel
        .pipeline()
        .addLast(
            new CiphertextHandler(worker.chunks()),
            tls,
            new PlaintextHandler(tls, worker.chunks()));
  }

  @Override
  public void close() {
    // The pool is all on the Java heap.
  }
}
