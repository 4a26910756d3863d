package io.santoku.redis.script;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.DoubleText;
import io.santoku.redis.protocol.Reply;

/// Turns MessagePack into a reply. A number keeps every digit, as text if need be.
final class MessageReplies {
  private MessageReplies() {}

  static void write(Call call, MessageReader reader, int depth) {
    Reply reply = call.client().reply;
    if (depth == ResultWriter.MAX_DEPTH) {
      reader.skip();
      reply.error("ERR reached lua stack limit");
      return;
    }
    long nested = 0;
    switch (reader.type()) {
      case NIL -> {
        reader.skip();
        reply.nil();
      }
      case BOOLEAN -> reply.bool(reader.readBoolean());
      case NEGATIVE -> reply.integer(reader.readInteger());
      case UNSIGNED -> writeUnsigned(reply, reader.readInteger());
      case FLOAT, DOUBLE -> DoubleText.reply(call, reader.readFloating());
      case STRING, BINARY, EXTENSION, DECIMAL, UUID -> reply.bulk(textOf(reader));
      case ARRAY -> {
        nested = reader.readArrayHeader();
        reply.array(nested);
      }
      case MAP -> {
        nested = 2L * reader.readMapHeader();
        reply.map(nested / 2);
      }
    }
    for (; nested > 0; nested--) {
      write(call, reader, depth + 1);
    }
  }

  /// Of a string, an integer or an extension.
  static byte[] textOf(MessageReader reader) {
    return switch (reader.type()) {
      case DECIMAL -> reader.readDecimal().toPlainString().getBytes(US_ASCII);
      case UUID, UNSIGNED, NEGATIVE -> String.valueOf(Messages.read(reader)).getBytes(US_ASCII);
      default -> reader.readPayload();
    };
  }

  private static void writeUnsigned(Reply reply, long bits) {
    if (bits < 0) {
      reply.bigNumber(Long.toUnsignedString(bits));
    } else {
      reply.integer(bits);
    }
  }
}
