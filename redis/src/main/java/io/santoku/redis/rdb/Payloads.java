package io.santoku.redis.rdb;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.function.Consumer;

/// One value on its own, as `DUMP` gives it and `RESTORE` takes it.
///
///     | type: u8 | value | version: u16 | checksum of all before it: u64 |      little-endian
public final class Payloads {
  private static final int FOOTER_BYTES = Short.BYTES + Long.BYTES;
  private static final long NO_CHECKSUM = 0;

  private Payloads() {}

  /// Fills an empty output, unless the key has no value. Returns whether it has.
  public static boolean write(Entry entry, ValueWriter writer, RdbOutput output) {
    RdbType type = writer.typeOf(entry);
    if (type == null) {
      return false;
    }
    output.putByte(type.code());
    writer.write(type, entry, output);
    end(Math.max(type.version(), RdbVersions.FIRST_WITH_DUMP), output);
    return true;
  }

  /// A payload of `FUNCTION DUMP` has any number of these in the place of a value.
  public static void addLibrary(Slice code, RdbOutput output) {
    output.putByte(Opcodes.LIBRARY);
    output.string(code);
  }

  public static void endLibraries(RdbOutput output) {
    end(RdbVersions.FIRST_WITH_FUNCTIONS, output);
  }

  /// Shows the code of each library in a payload with a sound footer.
  public static void readLibraries(
      Slice payload, long maxExpandedBytes, Allocator allocator, Consumer<Slice> visitor) {
    RdbInput input =
        new RdbInput().open(payload.address(), payload.length() - FOOTER_BYTES, maxExpandedBytes);
    try (var slot = new StringSlot(allocator)) {
      while (input.remaining() > 0) {
        if (input.unsignedByte() != Opcodes.LIBRARY) {
          throw new MalformedDataException("given type is not a function");
        }
        visitor.accept(input.string(slot));
      }
    }
  }

  /// Whether the version is known, and the checksum right or left out.
  public static boolean hasSoundFooter(Slice payload) {
    if (payload.length() < FOOTER_BYTES || !RdbVersions.isKnown(versionOf(payload))) {
      return false;
    }
    int covered = payload.length() - Long.BYTES;
    long checksum = Memory.getLong(payload.address() + covered);
    return checksum == NO_CHECKSUM || checksum == Crc64.update(0, payload.address(), covered);
  }

  /// Has a reader [read][ValueReader#read] a payload with a sound footer. As in Redis, any bytes
  /// between the value and the footer are ignored.
  public static void read(
      Slice payload, long maxExpandedBytes, RdbInput input, ValueReader reader) {
    input.open(payload.address(), payload.length() - FOOTER_BYTES, maxExpandedBytes);
    reader.read(RdbType.of(input.unsignedByte(), versionOf(payload)), input);
  }

  private static void end(int version, RdbOutput output) {
    output.littleEndian(version, Short.BYTES);
    Slice written = output.bytes();
    output.littleEndian(Crc64.update(0, written.address(), written.length()), Long.BYTES);
  }

  private static int versionOf(Slice payload) {
    return Memory.getUnsignedShort(payload.address() + payload.length() - FOOTER_BYTES);
  }
}
