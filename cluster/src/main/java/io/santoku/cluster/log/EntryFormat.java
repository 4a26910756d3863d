package io.santoku.cluster.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// One entry in a segment. Buffers are little-endian.
///
///     | checksum: u32 | bodyBytes: i32 | index: i64 | term: i64 | rank: i32 | type: i32 | body |
///
/// Zeros follow up to a multiple of [#ALIGNMENT]. The *rank* is how many entries came before it in
/// the same write. The checksum is mixed with the segment's salt, so that a stored value cannot pass
/// for an entry.
final class EntryFormat {
  static final int ALIGNMENT = 8;
  static final int HEADER_BYTES = 32;

  private static final int LENGTH = 4;
  private static final int INDEX = 8;
  private static final int TERM = 16;
  private static final int RANK = 24;
  private static final int TYPE = 28;

  private EntryFormat() {}

  static int sizeOf(LogEntry entry) {
    return padded(bodyOf(entry).remaining());
  }

  static void write(LogEntry entry, int rank, int salt, ByteBuffer into) {
    int at = into.position();
    ByteBuffer body = bodyOf(entry);
    int bodyBytes = body.remaining();
    into.putInt(0).putInt(bodyBytes);
    into.putLong(entry.getId().getIndex()).putLong(entry.getId().getTerm());
    into.putInt(rank).putInt(entry.getType().getNumber()).put(body);
    while (into.position() < at + padded(bodyBytes)) {
      into.put((byte) 0);
    }
    into.putInt(at, checksum(into, at, salt));
  }

  /// Whether a whole entry lies there, with an index in that range.
  static boolean isValid(ByteBuffer bytes, int at, int salt, long minIndex, long maxIndex) {
    int room = bytes.limit() - at - HEADER_BYTES;
    if (room < 0) {
      return false;
    }
    long index = bytes.getLong(at + INDEX);
    int bodyBytes = bytes.getInt(at + LENGTH);
    return index >= minIndex
        && index <= maxIndex
        && bodyBytes >= 0
        && bodyBytes <= room
        && sizeAt(bytes, at) <= room + HEADER_BYTES
        && bytes.getInt(at) == checksum(bytes, at, salt);
  }

  static int sizeAt(ByteBuffer bytes, int at) {
    return padded(bytes.getInt(at + LENGTH));
  }

  /// The index of the first entry that was written together with this one.
  static long firstOfWrite(ByteBuffer bytes, int at) {
    return bytes.getLong(at + INDEX) - bytes.getInt(at + RANK);
  }

  static boolean isConfiguration(ByteBuffer bytes, int at) {
    return bytes.getInt(at + TYPE) == EntryType.ENTRY_TYPE_CONFIGURATION_VALUE;
  }

  /// Its data, if it has any, is a view of the bytes.
  static LogEntry read(ByteBuffer bytes, int at) {
    var entry = new LogEntry(EntryType.forNumber(bytes.getInt(at + TYPE)));
    entry.setId(new LogId(bytes.getLong(at + INDEX), bytes.getLong(at + TERM)));
    ByteBuffer body = bytes.slice(at + HEADER_BYTES, bytes.getInt(at + LENGTH));
    if (isConfiguration(bytes, at)) {
      String[] lines = UTF_8.decode(body).toString().split("\n", -1);
      entry.setPeers(parsePeers(lines[0]));
      entry.setLearners(parsePeers(lines[1]));
      entry.setOldPeers(parsePeers(lines[2]));
      entry.setOldLearners(parsePeers(lines[3]));
    } else {
      entry.setData(body);
    }
    return entry;
  }

  private static ByteBuffer bodyOf(LogEntry entry) {
    if (entry.getType() != EntryType.ENTRY_TYPE_CONFIGURATION) {
      return (entry.getData() == null ? LogEntry.EMPTY_DATA : entry.getData()).duplicate();
    }
    return UTF_8.encode(
        Stream.of(
                entry.getPeers(), entry.getLearners(), entry.getOldPeers(), entry.getOldLearners())
            .map(EntryFormat::formatPeers)
            .collect(Collectors.joining("\n")));
  }

  private static String formatPeers(@Nullable List<PeerId> peers) {
    return peers == null
        ? ""
        : peers.stream().map(PeerId::toString).collect(Collectors.joining(","));
  }

  /// Null for none, which is how JRaft tells that there is no old configuration.
  private static @Nullable List<PeerId> parsePeers(String line) {
    if (line.isEmpty()) {
      return null;
    }
    var peers = new ArrayList<PeerId>();
    for (String peer : line.split(",", -1)) {
      peers.add(PeerId.parsePeer(peer));
    }
    return peers;
  }

  private static int padded(int bodyBytes) {
    return (HEADER_BYTES + bodyBytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  private static int checksum(ByteBuffer bytes, int at, int salt) {
    var crc = new CRC32C();
    crc.update(bytes.slice(at + LENGTH, HEADER_BYTES - LENGTH + bytes.getInt(at + LENGTH)));
    return (int) crc.getValue() ^ salt;
  }
}
