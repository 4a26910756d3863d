package io.santoku.redis.command;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.text.DoublePrinter;

/// Prints doubles for replies, in a little memory that each event loop keeps.
public final class DoubleText implements AutoCloseable {
  private final GrowableBuffer buffer;
  private final Slice text = new Slice();

  private DoubleText(Call call) {
    buffer = new GrowableBuffer(call.server().network().allocator());
    buffer.extend(DoublePrinter.MAX_BYTES);
  }

  /// Replies with a double in RESP3, and with its text in RESP2.
  public static void reply(Call call, double value) {
    Slice text = of(call, value);
    call.client().reply.floating(text.address(), text.length());
  }

  /// The view is good until the next double is printed.
  public static Slice of(Call call, double value) {
    DoubleText local = call.local(DoubleText.class, DoubleText::new);
    long start = local.buffer.address();
    return local.text.wrap(start, (int) (DoublePrinter.write(start, value) - start));
  }

  @Override
  public void close() {
    buffer.close();
  }
}
