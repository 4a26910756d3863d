package io.santoku.redis.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Entry;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Objects;

/// Writes an RDB file, key by key. The header is written last, when the version that the contents
/// need is known. Its methods throw [UncheckedIOException] if the file fails.
///
///     | REDIS and four digits, or VALKEY and three | libraries and keys | end | checksum: u64 |
final class RdbFileWriter implements AutoCloseable {
  private static final int HEADER_BYTES = 9;
  private static final int READ_BYTES = 256 << 10;

  private final FileChannel file;
  private final RdbTarget target;
  private final Omissions omissions;
  private final Allocator allocator;
  private final RdbOutput output;
  private long size = HEADER_BYTES;
  private long keys;
  private int version;
  private int selected = -1;

  RdbFileWriter(FileChannel file, RdbTarget target, Omissions omissions, Allocator allocator) {
    this.file = file;
    this.target = target;
    this.omissions = omissions;
    this.allocator = allocator;
    this.output = new RdbOutput(allocator, this::append);
    this.version = target.isExact() ? target.newestVersion() : RdbVersions.FIRST_WITH_DUMP;
  }

  void addLibrary(Slice code) {
    if (target.newestVersion() < RdbVersions.FIRST_WITH_FUNCTIONS) {
      omissions.add(Omissions.Kind.LIBRARIES, 1);
    } else {
      version = Math.max(version, RdbVersions.FIRST_WITH_FUNCTIONS);
      Payloads.addLibrary(code, output);
    }
  }

  void addString(int database, Slice key, Slice value, long deadline) {
    begin(RdbType.STRING, database, key, deadline);
    output.string(value);
  }

  void add(int database, Slice key, Entry entry, ValueWriter values) {
    RdbType whole = Objects.requireNonNull(values.typeOf(entry));
    RdbType form = target.formFor(whole);
    if (form == null) {
      omissions.add(Omissions.Kind.STREAMS, database, key);
      return;
    }
    if (form == RdbType.STREAM) {
      omissions.add(Omissions.Kind.STREAM_COUNTERS, database, key);
    }
    if (form != whole && form != RdbType.HASH_DEADLINES_VALKEY) {
      omissions.add(
          form == RdbType.HASH ? Omissions.Kind.FIELD_DEADLINES : Omissions.Kind.ACTIVE_TIMES,
          database,
          key);
    }
    begin(form, database, key, entry.deadline());
    values.write(form, entry, output);
  }

  void finish() throws IOException {
    output.putByte(Opcodes.END);
    output.drain();
    String header =
        version == RdbVersions.VALKEY
            ? "VALKEY%03d".formatted(version)
            : "REDIS%04d".formatted(version);
    long checksum = 0;
    try (var buffer = new GrowableBuffer(allocator)) {
      buffer.reserve(READ_BYTES);
      buffer.append(header.getBytes(US_ASCII));
      ScratchFiles.write(file, 0, buffer.address(), HEADER_BYTES);
      for (long at = 0; at < size; at += READ_BYTES) {
        int length = (int) Math.min(size - at, READ_BYTES);
        ScratchFiles.read(file, at, buffer.address(), length);
        checksum = Crc64.update(checksum, buffer.address(), length);
      }
    }
    output.littleEndian(checksum, Long.BYTES);
    output.drain();
  }

  long size() {
    return size;
  }

  long keys() {
    return keys;
  }

  int version() {
    return version;
  }

  @Override
  public void close() {
    output.close();
  }

  private void begin(RdbType form, int database, Slice key, long deadline) {
    if (database != selected) {
      selected = database;
      output.putByte(Opcodes.SELECT_DATABASE);
      output.length(database);
    }
    if (deadline != Records.NO_DEADLINE) {
      output.putByte(Opcodes.DEADLINE_MILLIS);
      output.millis(deadline);
    }
    version = Math.max(version, form.version());
    output.putByte(form.code());
    output.string(key);
    keys++;
  }

  private void append(Slice bytes) {
    try {
      ScratchFiles.write(file, size, bytes.address(), bytes.length());
      size += bytes.length();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
