package io.santoku.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// A request or its answer, which has the same id. Numbers are big-endian.
///
///     | length: i32 | id: i64 | kind: u8 | body |
///
/// The body of one of Raft's kinds is its Protobuf message.
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
record Frame(long id, Kind kind, byte[] body) {
  static final int MAX_BODY_BYTES = 64 << 20;

  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + 1;
  private static final int MAX_NAME_BYTES = 255;

  static ChannelHandler newSplitter() {
    return new LengthFieldBasedFrameDecoder(
        HEADER_BYTES + MAX_BODY_BYTES, 0, Integer.BYTES, 0, Integer.BYTES);
  }

  static Frame read(ByteBuf bytes) {
    return new Frame(bytes.readLong(), Kind.of(bytes.readByte()), ByteBufUtil.getBytes(bytes));
  }

  /// Copies the message at once, since JRaft reuses what it refers to.
  static ByteBuf encode(long id, Message message) {
    int size = message.getSerializedSize();
    ByteBuffer bytes = begin(id, Kind.of(message), size);
    try {
      message.writeTo(CodedOutputStream.newInstance(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Unpooled.wrappedBuffer(bytes.clear());
  }

  /// Its body is `| nameLength: u8 | name | request |`.
  static ByteBuf encodeQuestion(long id, String name, byte[] request) {
    byte[] label = name.getBytes(UTF_8);
    if (label.length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException("the name is too long: " + name);
    }
    ByteBuffer bytes = begin(id, Kind.QUESTION, 1L + label.length + request.length);
    return Unpooled.wrappedBuffer(bytes.put((byte) label.length).put(label).put(request).clear());
  }

  static ByteBuf encodeAnswer(long id, byte[] answer) {
    return Unpooled.wrappedBuffer(begin(id, Kind.ANSWER, answer.length).put(answer).clear());
  }

  static ByteBuf encodeStreamRequest() {
    return Unpooled.wrappedBuffer(begin(0, Kind.STREAM, 0).clear());
  }

  static ByteBuf encodeFailure(long id, String reason) {
    byte[] text = reason.getBytes(UTF_8);
    return Unpooled.wrappedBuffer(begin(id, Kind.FAILURE, text.length).put(text).clear());
  }

  String questionName() {
    return new String(body, 1, Byte.toUnsignedInt(body[0]), UTF_8);
  }

  byte[] questionRequest() {
    return Arrays.copyOfRange(body, 1 + Byte.toUnsignedInt(body[0]), body.length);
  }

  String failure() {
    return new String(body, UTF_8);
  }

  Message message() throws IOException {
    return kind.parse(body);
  }

  private static ByteBuffer begin(long id, Kind kind, long bodyBytes) {
    if (bodyBytes > MAX_BODY_BYTES) {
      throw new IllegalArgumentException(
          "a message between nodes may have " + MAX_BODY_BYTES + " bytes, not " + bodyBytes);
    }
    ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + (int) bodyBytes);
    return bytes.putInt(bytes.capacity() - Integer.BYTES).putLong(id).put(kind.code);
  }
}
