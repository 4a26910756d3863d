package io.santoku.tarantool;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;

/// Makes a packet of a request again, for a shard. It names no schema version, since each store
/// counts its own.
final class RequestWriter {
  /// How much longer than the client's own packet that may be.
  static final int MAX_ADDED_BYTES = 128;

  private static final int LENGTH_MARKER = 0xCE;

  private final MessageWriter body = new MessageWriter();
  private int fields;

  private RequestWriter() {}

  static byte[] packetOf(Request request, long sync) {
    var writer = new RequestWriter();
    writer.describe(request);
    var header = new MessageWriter();
    header.mapHeader(2);
    header.unsigned(PacketKeys.TYPE);
    header.unsigned(request.type.code());
    header.unsigned(PacketKeys.SYNC);
    header.unsigned(sync);
    header.mapHeader(writer.fields);

    var packet = new ByteBuilder();
    packet.append(LENGTH_MARKER);
    packet.append(header.length() + writer.body.length(), Integer.BYTES);
    packet.append(header.array(), 0, header.length());
    packet.append(writer.body.array(), 0, writer.body.length());
    return packet.toByteArray();
  }

  /// Of a packet that was made here.
  static long syncOf(byte[] packet) {
    var reader = new MessageReader(packet);
    reader.skip();
    reader.readMapHeader();
    reader.skip(3);
    return reader.readUnsigned();
  }

  private void describe(Request request) {
    switch (request.type) {
      case SELECT, INSERT, REPLACE, UPDATE, UPSERT, DELETE -> describeUseOfSpace(request);
      case CALL, CALL_16 -> describeRun(PacketKeys.FUNCTION_NAME, request);
      case EVAL -> describeRun(PacketKeys.EXPRESSION, request);
      default -> throw new IllegalArgumentException(request.type + " is not for a shard");
    }
  }

  private void describeUseOfSpace(Request request) {
    field(PacketKeys.SPACE_ID).unsigned(request.spaceId);
    field(PacketKeys.INDEX_ID).unsigned(request.indexId);
    field(PacketKeys.KEY).append(request.key);
    if (request.writes()) {
      field(PacketKeys.TUPLE).append(request.tuple);
      field(PacketKeys.OPERATIONS).append(request.operations);
      field(PacketKeys.INDEX_BASE).unsigned(Integer.toUnsignedLong(request.indexBase));
    } else {
      field(PacketKeys.ITERATOR).unsigned(request.iterator);
      field(PacketKeys.OFFSET).unsigned(request.offset);
      field(PacketKeys.LIMIT).unsigned(request.limit);
    }
    if (request.inquiry != null) {
      request.inquiry.write(field(PacketKeys.INQUIRY));
    }
  }

  private void describeRun(int textKey, Request request) {
    field(textKey).string(request.text);
    field(PacketKeys.TUPLE).append(request.tuple);
  }

  private MessageWriter field(int key) {
    fields++;
    body.unsigned(key);
    return body;
  }
}
