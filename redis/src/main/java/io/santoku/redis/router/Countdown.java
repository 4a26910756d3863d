package io.santoku.redis.router;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.redis.command.Timeouts;
import io.santoku.redis.command.WaitLimit;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/// Rewrites a blocking request with what is left of its timeout, for a shard's next leader.
///
/// @param index that of the timeout among the arguments
record Countdown(int index, boolean isInSeconds, long timeoutMillis, long startNanos)
    implements UnaryOperator<byte[]> {
  private static final int MILLI_DIGITS = 3;

  static UnaryOperator<byte[]> of(WaitLimit limit, Request request) {
    int index = limit.finder().applyAsInt(request);
    try {
      long millis =
          limit.isInSeconds()
              ? Timeouts.fromSeconds(request, index, 0)
              : Timeouts.fromMillis(request, index, 0);
      return millis == Timeouts.FOREVER
          ? UnaryOperator.identity()
          : new Countdown(index, limit.isInSeconds(), millis, System.nanoTime());
    } catch (ErrorReply malformed) {
      return UnaryOperator.identity(); // The shard says so, unless it finds an earlier fault.
    }
  }

  @Override
  public byte[] apply(byte[] request) {
    long left =
        Math.max(timeoutMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos), 1);
    String text = BigDecimal.valueOf(left, isInSeconds ? MILLI_DIGITS : 0).toPlainString();
    int start = Encoded.afterLine(request, 0);
    for (int i = 0; i < index; i++) {
      start = Encoded.afterString(request, start);
    }
    int end = Encoded.afterString(request, start);
    var renewed = new ByteArrayOutputStream();
    renewed.write(request, 0, start);
    renewed.writeBytes(Encoded.line('$', text.length()));
    renewed.writeBytes((text + "\r\n").getBytes(US_ASCII));
    renewed.write(request, end, request.length - end);
    return renewed.toByteArray();
  }
}
