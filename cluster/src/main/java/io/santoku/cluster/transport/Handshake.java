package io.santoku.cluster.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import io.santoku.network.tls.TlsContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.net.ssl.SSLSession;

/// Has both ends prove that they know the secret, and then gives way to [Frame]s. Each step is an
/// `i32` length and that many bytes.
///
///     caller:   "SANTOKU" | version: u8 | nonce: 32 bytes | its address
///     listener: "SANTOKU" | version: u8 | nonce: 32 bytes | its address
///     caller:   proof
///     listener: proof, or no bytes if the caller's was wrong
///
/// A proof is the HMAC of its maker's side and both greetings. The caller's comes first, so a
/// stranger who calls gets nothing to guess the secret from. Under TLS it covers the listener's
/// certificate too, so that another holder of a trusted certificate cannot pass it on.
///
/// The next handler gets the event [#PROVEN], or an exception that says what is wrong.
final class Handshake extends ByteToMessageDecoder {
  static final Object PROVEN = new Object();
  static final int DEADLINE_MILLIS = 3000;

  private static final byte[] MAGIC = "SANTOKU".getBytes(US_ASCII);
  private static final byte VERSION = 1;
  private static final int NONCE_BYTES = 32;
  private static final int MAX_STEP_BYTES = 512;
  private static final int MAX_FRAMES_PER_WRITE = 256;

  private final Identity identity;
  private final boolean isCaller;
  private final byte[] ownGreeting;
  private byte[] otherGreeting = {};
  private boolean isOver;

  private Handshake(Identity identity, boolean isCaller) {
    this.identity = identity;
    this.isCaller = isCaller;
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    byte[] address = identity.address.getBytes(UTF_8);
    ByteBuffer greeting = ByteBuffer.allocate(MAGIC.length + 1 + NONCE_BYTES + address.length);
    ownGreeting = greeting.put(MAGIC).put(VERSION).put(nonce).put(address).array();
  }

  /// Connects to another node. `next` comes after the handshake.
  static ChannelFuture call(
      InetSocketAddress address, Identity identity, EventLoop loop, ChannelHandler next) {
    return new Bootstrap()
        .group(loop)
        .channel(NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, DEADLINE_MILLIS)
        .handler(
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel made) {
                addTo(made, identity, true);
                made.pipeline().addLast(next);
              }
            })
        .connect(address);
  }

  static void addTo(Channel channel, Identity identity, boolean isCaller) {
    TlsContext tls = identity.tls;
    if (tls != null) {
      var handler = new SslHandler(tls.newPeerEngine(isCaller));
      handler.setCloseNotifyFlushTimeoutMillis(100);
      channel.pipeline().addLast(handler);
    }
    // Frames that are ready together, as many groups' heartbeats are, leave in one write.
    channel.pipeline().addLast(new FlushConsolidationHandler(MAX_FRAMES_PER_WRITE, true));
    channel.pipeline().addLast(new Handshake(identity, isCaller));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    var _ =
        context
            .executor()
            .schedule(
                () -> fail(context, "it did not prove the secret in time"),
                DEADLINE_MILLIS,
                TimeUnit.MILLISECONDS);
    if (isCaller) {
      send(context, ownGreeting);
    }
    context.fireChannelActive();
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
      throws IOException, GeneralSecurityException {
    if (isOver) {
      in.skipBytes(in.readableBytes());
    } else if (in.readableBytes() >= Integer.BYTES) {
      int length = in.getInt(in.readerIndex());
      if (length < 0 || length > MAX_STEP_BYTES) {
        fail(context, "it is not a Santoku node, or only one side uses TLS");
      } else if (in.readableBytes() >= Integer.BYTES + length) {
        byte[] step = ByteBufUtil.getBytes(in.skipBytes(Integer.BYTES).readSlice(length));
        if (otherGreeting.length == 0) {
          onGreeting(context, step);
        } else {
          onProof(context, step);
        }
      }
    }
  }

  private void onGreeting(ChannelHandlerContext context, byte[] greeting)
      throws IOException, GeneralSecurityException {
    if (greeting.length <= MAGIC.length
        || !Arrays.equals(greeting, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      fail(context, "it is not a Santoku node");
      return;
    }
    otherGreeting = greeting;
    if (!isCaller) {
      send(context, ownGreeting);
    }
    int version = Byte.toUnsignedInt(greeting[MAGIC.length]);
    if (version != VERSION) {
      fail(context, "it speaks version " + version + " of the nodes' protocol, not " + VERSION);
    } else if (isCaller) {
      send(context, proof(context, true));
    }
  }

  private void onProof(ChannelHandlerContext context, byte[] proof)
      throws IOException, GeneralSecurityException {
    boolean isRight = MessageDigest.isEqual(proof(context, !isCaller), proof);
    if (!isCaller) {
      send(context, isRight ? proof(context, false) : new byte[0]);
    }
    if (isRight) {
      isOver = true;
      context.fireUserEventTriggered(PROVEN);
      context.pipeline().replace(this, null, Frame.newSplitter());
    } else {
      fail(context, "its raft-secret is not the same as this node's");
    }
  }

  private byte[] proof(ChannelHandlerContext context, boolean byCaller)
      throws IOException, GeneralSecurityException {
    Mac mac = identity.newMac();
    mac.update((byte) (byCaller ? 'C' : 'L'));
    for (byte[] greeting :
        isCaller ? List.of(ownGreeting, otherGreeting) : List.of(otherGreeting, ownGreeting)) {
      mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(greeting.length).flip());
      mac.update(greeting);
    }
    SslHandler tls = context.pipeline().get(SslHandler.class);
    if (tls != null) {
      SSLSession session = tls.engine().getSession();
      Certificate[] chain =
          isCaller ? session.getPeerCertificates() : session.getLocalCertificates();
      mac.update(chain[0].getEncoded());
    }
    return mac.doFinal();
  }

  private void fail(ChannelHandlerContext context, String reason) {
    if (!isOver && context.channel().isOpen()) {
      isOver = true;
      context.fireExceptionCaught(new Refusal(reason));
    }
  }

  private static void send(ChannelHandlerContext context, byte[] step) {
    var _ = context.writeAndFlush(Unpooled.buffer().writeInt(step.length).writeBytes(step));
  }

  /// The other end is not one of ours.
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
      super(reason);
    }
  }
}
