package io.santoku.console.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import java.util.function.BooleanSupplier;

/// Lets the socket be read only while a request is wanted. Netty's decoders read on by themselves
/// while they hold a part of one, and would queue all that a client sends ahead.
final class ReadGate extends ChannelOutboundHandlerAdapter {
  private final BooleanSupplier isOpen;

  ReadGate(BooleanSupplier isOpen) {
    this.isOpen = isOpen;
  }

  @Override
  public void read(ChannelHandlerContext context) {
    if (isOpen.getAsBoolean()) {
      context.read();
    }
  }
}
