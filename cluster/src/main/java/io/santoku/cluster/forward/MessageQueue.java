package io.santoku.cluster.forward;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.SequencedMap;

/// Messages on their way into a [Wire]. Passages take turns, and a long message goes in parts, so
/// that it holds up no other passage's. A part is
///
///     | kind: u8 | passage: i64 | number: i64 | bodyLength: i32 | partLength: i32 | bytes |
final class MessageQueue {
  private static final int BYTES_PER_TURN = 16 << 10;

  private static final class Line {
    final Queue<Message> messages = new ArrayDeque<>(4);

    /// Of the first one's body.
    int writtenBytes;
  }

  private final SequencedMap<Long, Line> lines = new LinkedHashMap<>();
  private final Map<Long, Long> writtenRequests = new HashMap<>();

  void add(Message message) {
    lines.computeIfAbsent(message.passage(), _ -> new Line()).messages.add(message);
  }

  boolean isEmpty() {
    return lines.isEmpty();
  }

  /// By passage, how many of its requests the other end may have.
  Map<Long, Long> writtenRequests() {
    return writtenRequests;
  }

  /// Gives the next passage its turn.
  void writeSome(ByteBuf block) {
    Map.Entry<Long, Line> first = lines.pollFirstEntry();
    Line line = first.getValue();
    int limit = block.writerIndex() + BYTES_PER_TURN;
    while (!line.messages.isEmpty() && block.writerIndex() < limit) {
      writePart(line, block);
    }
    if (!line.messages.isEmpty()) {
      lines.putLast(first.getKey(), line);
    }
  }

  private void writePart(Line line, ByteBuf block) {
    Message message = line.messages.element();
    byte[] body = message.body();
    int length = Math.min(body.length - line.writtenBytes, BYTES_PER_TURN);
    block.writeByte(message.kind().ordinal()).writeLong(message.passage());
    block.writeLong(message.number()).writeInt(body.length).writeInt(length);
    block.writeBytes(body, line.writtenBytes, length);
    line.writtenBytes += length;
    if (line.writtenBytes == body.length) {
      line.messages.remove();
      line.writtenBytes = 0;
      if (message.kind() == Message.Kind.REQUEST) {
        writtenRequests.put(message.passage(), message.number() + 1);
      } else if (message.kind() == Message.Kind.ABANDON) {
        writtenRequests.remove(message.passage());
      }
    }
  }
}
