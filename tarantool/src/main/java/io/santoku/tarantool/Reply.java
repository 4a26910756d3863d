package io.santoku.tarantool;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.network.Outbox;
import io.santoku.network.Parcel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;

/// Builds one reply after another. Some connectors read the header at fixed offsets, so it is laid
/// out as Tarantool's is:
///
///     | CE length: u32 | 83 | 00 CE status: u32 | 01 CF sync: u64 | 05 CE schemaVersion: u32 | body |
final class Reply {
  private static final int LENGTH_AT = 1;
  private static final int PREFIX_BYTES = 5;
  private static final int STATUS_AT = 8;
  private static final int SYNC_AT = 14;
  private static final int SCHEMA_VERSION_AT = 24;
  private static final byte[] BLANK_HEADER =
      HexFormat.of()
          .parseHex("ce00000000" + "83" + "00ce00000000" + "01cf0000000000000000" + "05ce00000000");

  private static final int FAILED = 0x8000;
  private static final int KEPT_BYTES = 64 << 10;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private MessageWriter packet = blankPacket();

  /// Returns where to write the body of a success.
  MessageWriter begin(long sync, int schemaVersion) {
    return begin(0, sync, schemaVersion);
  }

  /// Returns where to write the array of results.
  MessageWriter beginData(long sync, int schemaVersion) {
    begin(0, sync, schemaVersion).mapHeader(1);
    packet.unsigned(PacketKeys.DATA);
    return packet;
  }

  /// The results are an array.
  Reply succeed(long sync, int schemaVersion, byte[] results) {
    var reader = new MessageReader(results);
    MessageWriter out = beginData(sync, schemaVersion);
    endArray(out, beginArray(out), reader.readArrayHeader());
    out.append(results, reader.position(), results.length);
    return this;
  }

  /// Of the reply that starts there, or -1 if too little of it has come to tell.
  static int lengthOf(byte[] bytes, int offset, int available) {
    return available < PREFIX_BYTES ? -1 : PREFIX_BYTES + (int) INT.get(bytes, offset + LENGTH_AT);
  }

  /// Of a whole reply that another door has made, as are the next three.
  static long syncOf(byte[] reply) {
    return (long) LONG.get(reply, SYNC_AT);
  }

  static int schemaVersionOf(byte[] reply) {
    return (int) INT.get(reply, SCHEMA_VERSION_AT);
  }

  static void readdress(byte[] reply, long sync, int schemaVersion) {
    LONG.set(reply, SYNC_AT, sync);
    INT.set(reply, SCHEMA_VERSION_AT, schemaVersion);
  }

  /// Its array of results. It throws the error of one that has none.
  static byte[] resultsOf(byte[] reply) {
    var body = new MessageReader(reply, BLANK_HEADER.length);
    body.readMapHeader();
    body.skip();
    int status = (int) INT.get(reply, STATUS_AT);
    if (status != 0) {
      throw new BoxException(status & ~FAILED, body.readString());
    }
    return body.readEncoded();
  }

  /// Takes the place of whatever has been begun.
  Reply fail(long sync, int schemaVersion, BoxException error) {
    begin(FAILED | error.code(), sync, schemaVersion).mapHeader(1);
    packet.unsigned(PacketKeys.ERROR);
    packet.string(error.text());
    return this;
  }

  void writeTo(Outbox outbox) {
    outbox.write(finish(), packet.length());
    if (packet.array().length > KEPT_BYTES) {
      packet = blankPacket();
    }
  }

  byte[] toByteArray() {
    return Arrays.copyOf(finish(), packet.length());
  }

  void sendTo(Parcel.Recipient recipient, Parcel.Source source) {
    try (Parcel parcel = source.newParcel(packet.length())) {
      Memory.copy(finish(), 0, parcel.address(), packet.length());
      parcel.sendTo(recipient);
    }
  }

  /// Starts an array whose size is not yet known, in the form that connectors expect. Returns where
  /// it is, for [#endArray].
  static int beginArray(MessageWriter out) {
    out.append(0xDD);
    out.append(0, Integer.BYTES);
    return out.length() - Integer.BYTES;
  }

  static void endArray(MessageWriter out, int begunAt, int elements) {
    INT.set(out.array(), begunAt, elements);
  }

  private MessageWriter begin(int status, long sync, int schemaVersion) {
    packet.truncate(BLANK_HEADER.length);
    INT.set(packet.array(), STATUS_AT, status);
    LONG.set(packet.array(), SYNC_AT, sync);
    INT.set(packet.array(), SCHEMA_VERSION_AT, schemaVersion);
    return packet;
  }

  private byte[] finish() {
    INT.set(packet.array(), LENGTH_AT, packet.length() - PREFIX_BYTES);
    return packet.array();
  }

  private static MessageWriter blankPacket() {
    var blank = new MessageWriter();
    blank.append(BLANK_HEADER);
    return blank;
  }
}
