package io.santoku.cluster.forward;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Puts together the parts that a [MessageQueue] has written.
final class MessageAssembly {
  private static final List<Message.Kind> KINDS = List.of(Message.Kind.values());

  /// By passage.
  private final Map<Long, ByteBuffer> unfinishedBodies = new HashMap<>();

  /// Adds the messages that a block completes.
  void read(ByteBuf block, List<Message> messages) {
    while (block.isReadable()) {
      Message.Kind kind = KINDS.get(block.readByte());
      long passage = block.readLong();
      long number = block.readLong();
      int bodyLength = block.readInt();
      int partLength = block.readInt();
      ByteBuffer body = partLength == bodyLength ? null : unfinishedBodies.remove(passage);
      if (body == null) {
        body = ByteBuffer.allocate(bodyLength);
      }
      block.readBytes(body.limit(body.position() + partLength));
      if (body.position() == bodyLength) {
        messages.add(new Message(kind, passage, number, body.array()));
      } else {
        unfinishedBodies.put(passage, body);
      }
    }
  }
}
