package io.santoku.redis.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads an untrusted RDB file, one key or other item at a time.
///
///     | "REDIS" and 4 digits, or "VALKEY" and 3 | item | ... | END | checksum: u64, from version 5 |
///     key: | deadline? | idle time or frequency? | type: u8 | name: string | value |
///
/// What makes no sense throws [MalformedDataException], and what Santoku has no place for
/// [UnsupportedValueException]. Only a file that has been read to its end is known to be sound.
public final class RdbFileReader implements AutoCloseable {
  /// For an idle time or a frequency.
  public static final int NOT_GIVEN = -1;

  /// What [#next] has come to.
  public enum Item {
    /// Has a [#name] and a [#value], and all else that a key has.
    KEY,
    /// Has the code of some functions as its [#text].
    LIBRARY,
    /// A fact about the server that wrote the file, with a [#name] and a [#text].
    FIELD,
    END
  }

  private static final int HEADER_BYTES = 9;
  private static final Pattern HEADER = Pattern.compile("REDIS([0-9]{4})|VALKEY([0-9]{3})");
  private static final int FIRST_WITH_CHECKSUM = 5;
  private static final long NO_CHECKSUM = 0;

  private final FileInput input;
  private final ValueReader value;
  private final StringSlot nameSlot;
  private final StringSlot textSlot;
  private int version;
  private Slice name = new Slice();
  private Slice text = new Slice();
  private boolean isInValue;
  private long database;
  private long deadline;
  private long idleSeconds;
  private int frequency;

  public RdbFileReader(InputStream file, long fileBytes, Transaction transaction) {
    Allocator allocator = transaction.store().allocator();
    this.input = new FileInput(file, fileBytes, allocator);
    this.value = new ValueReader(transaction, allocator);
    this.nameSlot = new StringSlot(allocator);
    this.textSlot = new StringSlot(allocator);
  }

  /// Whether a file begins as an RDB file does.
  public static boolean recognizes(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return HEADER.matcher(new String(bytes.readNBytes(HEADER_BYTES), ISO_8859_1)).matches();
    }
  }

  /// In a running transaction, which must [discard][ValueReader#discard] the [#value] before it
  /// ends or reads on. As in Redis, a key that holds an empty collection is passed over.
  public Item next() {
    if (input.offset() == 0) {
      readHeader();
    }
    forgetKey();
    while (true) {
      int code = input.unsignedByte();
      switch (code) {
        case Opcodes.DEADLINE_MILLIS -> deadline = Math.max(input.millis(), 1);
        case Opcodes.DEADLINE_SECONDS -> deadline = Math.max(input.signed(Integer.BYTES) * 1000, 1);
        case Opcodes.IDLE_SECONDS -> idleSeconds = input.length();
        case Opcodes.FREQUENCY -> frequency = input.unsignedByte();
        case Opcodes.SELECT_DATABASE -> database = input.length();
        case Opcodes.DATABASE_SIZE -> input.skipLengths(2);
        case Opcodes.SLOT_SIZE -> input.skipLengths(3);
        case Opcodes.MODULE_STATE -> throw UnsupportedValueException.ofModule(input.length());
        case Opcodes.LIBRARY_PRERELEASE ->
            throw new UnsupportedValueException(
                "the functions of a release candidate of Redis 7.0 are not supported");
        case Opcodes.FIELD -> {
          name = input.string(nameSlot);
          text = input.string(textSlot);
          return Item.FIELD;
        }
        case Opcodes.LIBRARY -> {
          text = input.string(textSlot);
          return Item.LIBRARY;
        }
        case Opcodes.END -> {
          verifyChecksum();
          return Item.END;
        }
        default -> {
          if (readKey(code)) {
            return Item.KEY;
          }
          forgetKey();
        }
      }
    }
  }

  /// How many bytes have been read.
  public long offset() {
    return input.offset();
  }

  /// Whether it has failed in the value of the key with this [#name].
  public boolean isInValue() {
    return isInValue;
  }

  public Slice name() {
    return name;
  }

  public Slice text() {
    return text;
  }

  public ValueReader value() {
    return value;
  }

  /// Unsigned.
  public long database() {
    return database;
  }

  public long deadline() {
    return deadline;
  }

  public long idleSeconds() {
    return idleSeconds;
  }

  public int frequency() {
    return frequency;
  }

  @Override
  public void close() {
    input.close();
    value.close();
    nameSlot.close();
    textSlot.close();
  }

  private void readHeader() {
    ByteReader.require(input.bytesToCome() >= HEADER_BYTES, "it is not an RDB file");
    Matcher header = HEADER.matcher(textSlot.view(input, HEADER_BYTES).toString());
    ByteReader.require(header.matches(), "it is not an RDB file");
    version = Integer.parseInt(header.group(header.group(1) == null ? 2 : 1));
    if (version == 0 || !RdbVersions.isKnown(version)) {
      throw new UnsupportedValueException("version " + version + " of RDB is not supported");
    }
  }

  private void forgetKey() {
    deadline = Records.NO_DEADLINE;
    idleSeconds = NOT_GIVEN;
    frequency = NOT_GIVEN;
  }

  private boolean readKey(int code) {
    if (code == Opcodes.SLOT_IMPORT && version == RdbVersions.VALKEY) {
      throw new UnsupportedValueException("an unfinished import of cluster slots is not supported");
    }
    RdbType type = RdbType.of(code, version);
    if (type != RdbType.MODULE_METADATA) {
      name = input.string(nameSlot);
      isInValue = true;
    }
    boolean hasValue = value.readUnlessEmpty(type, input);
    isInValue = false;
    return hasValue;
  }

  private void verifyChecksum() {
    if (version >= FIRST_WITH_CHECKSUM) {
      long computed = input.checksum();
      long stated = input.signed(Long.BYTES);
      ByteReader.require(stated == NO_CHECKSUM || stated == computed, "the checksum is wrong");
    }
  }
}
