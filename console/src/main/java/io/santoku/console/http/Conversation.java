package io.santoku.console.http;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.ERROR;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.santoku.network.Endpoints;
import java.util.HashMap;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One connection's requests, one at a time: the next is not read until the last is answered.
final class Conversation extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final System.Logger LOG = System.getLogger(Conversation.class.getName());

  /// For the client to take a response and send the whole of its next request.
  private static final int PATIENCE_SECONDS = 30;

  private final Function<Request, Response> handler;
  private final Executor handling;
  private final MemoryBudget.Share memory;
  private @Nullable Future<?> closing;
  private boolean awaitsRequest;

  Conversation(Function<Request, Response> handler, Executor handling, MemoryBudget.Share memory) {
    this.handler = handler;
    this.handling = handling;
    this.memory = memory;
  }

  boolean awaitsRequest() {
    return awaitsRequest;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    closeUnlessHeardFrom(context);
    readRequest(context);
  }

  /// A read may have brought only a TLS handshake, or a part of a request.
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (awaitsRequest) {
      context.read();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopTimer();
    if (awaitsRequest) {
      memory.giveBackAll();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest message) {
    awaitsRequest = false;
    stopTimer();
    if (message.decoderResult().isFailure()) {
      send(context, refusalFor(message.decoderResult().cause()).with("connection", "close"));
      return;
    }
    Request request = copy(message, Endpoints.of(context.channel()));
    handling.execute(() -> {
      Response response = answer(request);
      if (!context.executor().isShuttingDown()) {
        context.executor().execute(() -> send(context, response));
      }
    });
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.log(DEBUG, "Closing an HTTP connection", cause);
    close(context);
  }

  private static Response refusalFor(Throwable cause) {
    return switch (cause) {
      case MemoryBudget.Shortage shortage ->
          Response.text(shortage.isPassing() ? 503 : 413, String.valueOf(shortage.getMessage()));
      case TooLongHttpLineException _ -> Response.text(414, "The request's line is too long");
      case TooLongHttpHeaderException _ -> Response.text(431, "The request's headers are too long");
      default -> Response.text(400, "The request is not HTTP");
    };
  }

  private Response answer(Request request) {
    try {
      return handler.apply(request);
    } catch (RuntimeException | Error bug) {
      LOG.log(ERROR, "An HTTP request for " + request.path() + " met an internal error", bug);
      return Response.text(500, "Internal error; the server's log has more");
    }
  }

  private void send(ChannelHandlerContext context, Response response) {
    var message =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(response.status()),
            Unpooled.wrappedBuffer(response.body()));
    response.headers().forEach(message.headers()::set);
    message.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, response.body().length);
    closeUnlessHeardFrom(context);
    var _ = context.writeAndFlush(message).addListener(_ -> finishRequest(context));
  }

  private void finishRequest(ChannelHandlerContext context) {
    memory.giveBackAll();
    // What was sent ahead must not run once nobody can learn its outcome.
    if (context.channel().isActive()) {
      readRequest(context);
    } else {
      stopTimer();
    }
  }

  private void readRequest(ChannelHandlerContext context) {
    awaitsRequest = true;
    context.read();
  }

  private void closeUnlessHeardFrom(ChannelHandlerContext context) {
    closing = context.executor().schedule(() -> close(context), PATIENCE_SECONDS, SECONDS);
  }

  private void stopTimer() {
    if (closing != null) {
      closing.cancel(false);
    }
  }

  private static void close(ChannelHandlerContext context) {
    var _ = context.close();
  }

  private Request copy(FullHttpRequest message, Endpoints endpoints) {
    var headers = new HashMap<String, String>();
    for (var header : message.headers()) {
      headers.merge(
          header.getKey().toLowerCase(Locale.ROOT), header.getValue(), Conversation::join);
    }
    return new Request(
        message.method().name(),
        message.uri().split("\\?", 2)[0],
        headers,
        ByteBufUtil.getBytes(message.content()),
        endpoints,
        memory);
  }

  private static String join(String earlier, String later) {
    return earlier + ", " + later;
  }
}
