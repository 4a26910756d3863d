package io.santoku.console.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/// Takes memory for a request's body as it arrives. If there is none, the rest is skipped, and the
/// request ends as one that failed by that [MemoryBudget.Shortage].
final class BodyMeter extends ChannelInboundHandlerAdapter {
  /// A body is held as it came, as an array, in the parser's chars, as strings and as commands.
  private static final int COPIES = 6;

  private final MemoryBudget.Share memory;
  private MemoryBudget.@Nullable Shortage shortage;

  /// A body that is said to be too long is refused, and not kept.
  private boolean isKept;

  BodyMeter(MemoryBudget.Share memory) {
    this.memory = memory;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest head) {
      shortage = null;
      isKept =
          head.decoderResult().isSuccess()
              && HttpUtil.getContentLength(head, 0L) <= HttpServer.MAX_BODY_BYTES;
    }
    if (!(message instanceof HttpContent piece) || !isKept || takeFor(piece)) {
      context.fireChannelRead(message);
      return;
    }
    piece.release();
    if (piece instanceof LastHttpContent) {
      var end = new DefaultLastHttpContent();
      end.setDecoderResult(DecoderResult.failure(shortage));
      context.fireChannelRead(end);
    }
  }

  private boolean takeFor(HttpContent piece) {
    try {
      if (shortage == null) {
        memory.take((long) COPIES * piece.content().readableBytes());
      }
    } catch (MemoryBudget.Shortage refusal) {
      shortage = refusal;
    }
    return shortage == null;
  }
}
