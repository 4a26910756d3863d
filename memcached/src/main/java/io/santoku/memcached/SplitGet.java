package io.santoku.memcached;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Request;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// A text `get` of many keys. Neighbours in one shard make a `get` of their own, and the replies
/// are joined as they come: only the last keeps its `END`, and an error is the last.
final class SplitGet {
  private static final byte[] END = "END\r\n".getBytes(ISO_8859_1);

  private final Forwarder forwarder;
  private final String command;
  private final boolean touches;
  private final Queue<Piece> pieces = new ArrayDeque<>();
  private final StringBuilder unsentKeys = new StringBuilder();
  private int shard;
  private boolean isOver;

  SplitGet(Forwarder forwarder, Request first) {
    this.forwarder = forwarder;
    this.touches = first.has(Option.TOUCHES);
    String plural = first.has(Option.WANTS_VERSION) ? "s" : "";
    this.command = touches ? "gat" + plural + " " + first.expiry : "get" + plural;
  }

  void addKey(int keyShard, Request request) {
    if (keyShard != shard) {
      sendKeys();
    }
    shard = keyShard;
    unsentKeys.append(' ').append(request.key);
    if (request.moreKeys == null) {
      send(true);
    }
  }

  /// Those added so far, after which more may come.
  void sendKeys() {
    if (!unsentKeys.isEmpty()) {
      send(false);
    }
  }

  /// For a line that does not end with a key.
  void endWith(byte[] reply) {
    sendKeys();
    new Piece(true).answered(reply);
  }

  private void send(boolean isLast) {
    if (!isOver) {
      byte[] line = (command + unsentKeys + "\r\n").getBytes(ISO_8859_1);
      forwarder.send(shard, line, !touches, new Piece(isLast));
    }
    unsentKeys.setLength(0);
  }

  private void passOn() {
    for (Piece first = pieces.peek(); first != null && first.reply != null; first = pieces.peek()) {
      pieces.remove();
      byte[] reply = isOver ? new byte[0] : first.reply;
      isOver = first.isLast || !isWhole(reply);
      first.place.fill(isOver ? reply : Arrays.copyOf(reply, reply.length - END.length));
    }
  }

  private static boolean isWhole(byte[] reply) {
    int start = reply.length - END.length;
    return start >= 0
        && Arrays.equals(reply, start, reply.length, END, 0, END.length)
        && (start == 0 || reply[start - 1] == '\n');
  }

  private final class Piece implements Forwarder.Outcome {
    private final ReplyOrder.Place place = forwarder.replies().reserve();
    private final boolean isLast;
    private byte @Nullable [] reply;

    Piece(boolean isLast) {
      this.isLast = isLast;
      pieces.add(this);
    }

    @Override
    public void answered(byte[] bytes) {
      reply = bytes;
      place.hold(bytes.length);
      passOn();
    }

    @Override
    public void failed(Undelivered why) {
      answered((Desk.failureOf(why, touches).line() + "\r\n").getBytes(ISO_8859_1));
    }
  }
}
