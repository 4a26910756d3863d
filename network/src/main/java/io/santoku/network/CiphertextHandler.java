package io.santoku.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.io.IOException;

/// Copies TLS records into chunks for the socket, and bounds how many may wait for it.
final class CiphertextHandler extends ChannelOutboundHandlerAdapter {
  /// Replies never come near it, since [PlaintextHandler] doles them out. It stops a client that
  /// has the engine answer, as with key updates, and does not read.
  private static final int MAX_UNSENT_RECORDS = 128;

  private final ChunkPool chunks;
  private int unsentRecords;

  CiphertextHandler(ChunkPool chunks) {
    this.chunks = chunks;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise)
      throws IOException {
    var record = (ByteBuf) message;
    if (!record.isReadable()) {
      var _ = context.write(record, promise);
      return;
    }
    try {
      if (unsentRecords == MAX_UNSENT_RECORDS) {
        var _ = context.close();
        throw new IOException("too many TLS records are unsent");
      }
      while (record.readableBytes() > ChunkPool.CHUNK_BYTES) {
        var _ = context.write(chunks.takeFilledFrom(record), context.voidPromise());
      }
      Chunk last = chunks.takeFilledFrom(record);
      unsentRecords++;
      var _ = context.write(last, promise.unvoid().addListener(_ -> unsentRecords--));
    } finally {
      record.release();
    }
  }
}
