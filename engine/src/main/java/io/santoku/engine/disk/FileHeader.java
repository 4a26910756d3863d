package io.santoku.engine.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.zip.CRC32C;

/// The first bytes of every data file. `docs/file-formats.md` gives the layout.
///
/// @param salt goes into each frame's checksum, so that a stored value cannot pass for a frame
/// @param position of a snapshot, where in the log it stands
/// @param needsSnapshot of a log, whether it follows changes that no log has, and so means nothing
///   without the snapshot of its own number
public record FileHeader(
    DataFile file, long salt, long timeMillis, long position, boolean needsSnapshot) {
  public static final int BYTES = 52;
  public static final int VERSION = 1;

  private static final byte[] MAGIC = "SANTOKU".getBytes(US_ASCII);
  private static final int VERSION_OFFSET = 8;
  private static final int CHECKSUM_OFFSET = BYTES - Integer.BYTES;
  private static final int NEEDS_SNAPSHOT = 1;

  public static FileHeader forLog(DataFile file, long timeMillis, boolean needsSnapshot) {
    return new FileHeader(file, new SecureRandom().nextLong(), timeMillis, 0, needsSnapshot);
  }

  public static FileHeader forSnapshot(DataFile file, long timeMillis, long position) {
    return new FileHeader(file, new SecureRandom().nextLong(), timeMillis, position, false);
  }

  /// Throws a [DamageException] for a damaged header, and another exception for a later format.
  static FileHeader read(Disk.File from, DataFile file, String name) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    from.read(0, bytes);
    if (!Arrays.equals(bytes.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new DamageException(name, 0, "it does not start as a Santoku file does");
    }
    // Before the checksum, which a later format may have moved.
    long version = Integer.toUnsignedLong(bytes.getInt(VERSION_OFFSET));
    if (version > VERSION) {
      throw new IOException(
          name
              + " is in format version "
              + version
              + ", and this Santoku reads only up to version "
              + VERSION
              + ". Use a newer Santoku.");
    }
    if (bytes.hasRemaining() || bytes.getInt(CHECKSUM_OFFSET) != checksum(bytes)) {
      throw new DamageException(name, 0, "its header fails its checksum");
    }
    bytes.position(VERSION_OFFSET + Integer.BYTES);
    boolean needsSnapshot = (bytes.getInt() & NEEDS_SNAPSHOT) != 0;
    if (bytes.get(MAGIC.length) != file.kind().code || bytes.getLong() != file.number()) {
      throw new DamageException(name, 0, "it was written under another name");
    }
    return new FileHeader(file, bytes.getLong(), bytes.getLong(), bytes.getLong(), needsSnapshot);
  }

  ByteBuffer encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .put(MAGIC)
        .put(file.kind().code)
        .putInt(VERSION)
        .putInt(needsSnapshot ? NEEDS_SNAPSHOT : 0);
    bytes.putLong(file.number()).putLong(salt).putLong(timeMillis).putLong(position);
    return bytes.putInt(checksum(bytes)).flip();
  }

  private static int checksum(ByteBuffer bytes) {
    var crc = new CRC32C();
    crc.update(bytes.slice(0, CHECKSUM_OFFSET));
    return (int) crc.getValue();
  }
}
