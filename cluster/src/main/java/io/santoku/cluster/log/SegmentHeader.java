package io.santoku.cluster.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/// The name and the first bytes of a segment. `docs/file-formats.md` gives the layout.
///
/// @param number higher than that of every segment made before it
/// @param logStart the first index that the log kept when this segment was made
/// @param firstIndex of its own first entry. What older segments hold from there on is void.
record SegmentHeader(long number, long logStart, long firstIndex, int salt) {
  static final int BYTES = 48;
  static final String UNFINISHED = ".tmp";

  private static final int VERSION = 1;
  private static final byte[] MAGIC = "SANTOKUR".getBytes(US_ASCII);
  private static final int CHECKSUM_OFFSET = BYTES - Integer.BYTES;
  private static final Pattern NAME = Pattern.compile("(\\d{10,18})\\.segment");

  static String nameOf(long number) {
    return String.format(Locale.ROOT, "%010d.segment", number);
  }

  static OptionalLong numberOf(String name) {
    Matcher match = NAME.matcher(name);
    return match.matches() ? OptionalLong.of(Long.parseLong(match.group(1))) : OptionalLong.empty();
  }

  static SegmentHeader read(Disk disk, long number) throws IOException {
    String name = disk.describe(nameOf(number));
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    try (Disk.File file = disk.openToRead(nameOf(number))) {
      file.read(0, bytes);
    }
    if (!Arrays.equals(bytes.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new DamageException(name, 0, "it does not start as a segment of Raft's log does");
    }
    // Before the checksum, which a later format may have moved.
    int version = bytes.clear().position(MAGIC.length).getInt();
    if (version != VERSION) {
      throw new IOException(
          "%s is in format version %s, which this Santoku cannot read. Use a newer Santoku."
              .formatted(name, Integer.toUnsignedString(version)));
    }
    int salt = bytes.getInt();
    var header = new SegmentHeader(bytes.getLong(), bytes.getLong(), bytes.getLong(), salt);
    if (header.number != number || !header.encode().equals(bytes.clear())) {
      throw new DamageException(name, 0, "its header fails its checksum, or has another name");
    }
    return header;
  }

  String name() {
    return nameOf(number);
  }

  ByteBuffer encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC).putInt(VERSION).putInt(salt);
    bytes.putLong(number).putLong(logStart).putLong(firstIndex);
    var crc = new CRC32C();
    crc.update(bytes.array(), 0, CHECKSUM_OFFSET);
    return bytes.putInt(CHECKSUM_OFFSET, (int) crc.getValue()).clear();
  }
}
