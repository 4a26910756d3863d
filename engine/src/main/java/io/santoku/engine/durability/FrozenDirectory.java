package io.santoku.engine.durability;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A read-only view of a data directory as it was at one moment, although a server may be using it.
///
/// It takes no lock. Every file is held open, so pruning cannot take it away, and is cut off at the
/// size it had, so what is seen is what a crash at that moment would have left.
final class FrozenDirectory implements Disk, Closeable {
  private static final int MAX_ATTEMPTS = 100;

  private final Disk disk;
  private final Listing listing;
  private final Map<String, Disk.File> files = new HashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  private FrozenDirectory(Disk disk, Listing listing) {
    this.disk = disk;
    this.listing = listing;
  }

  /// Throws if there is no data, which more often means a wrong path than an empty store.
  static FrozenDirectory of(Disk disk) throws IOException {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      var frozen = new FrozenDirectory(disk, Listing.of(disk));
      boolean held = false;
      try {
        held = frozen.hold();
        if (held) {
          return frozen;
        }
      } finally {
        if (!held) {
          frozen.close();
        }
      }
    }
    throw new IOException("The files in " + disk.describe("") + " keep changing");
  }

  /// Throws if there is only a cache file, which is of use to nothing but the next start.
  void requireDurableData() throws IOException {
    if (listing.isEmpty()) {
      throw new IOException(
          "There is no snapshot or log in "
              + describe("")
              + ", only databases that are not durable");
    }
  }

  Listing listing() {
    return listing;
  }

  @Override
  public String describe(String name) {
    return disk.describe(name);
  }

  @Override
  public List<String> list() {
    return Stream.concat(
            files.keySet().stream(), listing.unfinished().stream().map(DataFile::unfinishedName))
        .toList();
  }

  @Override
  public Disk.File openToRead(String name) throws IOException {
    Disk.File file = files.get(name);
    Long size = sizes.get(name);
    if (file == null || size == null) {
      throw new NoSuchFileException(describe(name));
    }
    return new Prefix(file, size);
  }

  @Override
  public Closeable lock() {
    throw readOnly();
  }

  @Override
  public Disk.File create(String name) {
    throw readOnly();
  }

  @Override
  public Disk.File openToWrite(String name) {
    throw readOnly();
  }

  @Override
  public void rename(String name, String newName) {
    throw readOnly();
  }

  @Override
  public void delete(String name) {
    throw readOnly();
  }

  @Override
  public void syncDirectory() {
    throw readOnly();
  }

  @Override
  public void close() throws IOException {
    for (Disk.File file : files.values()) {
      file.close();
    }
  }

  /// False if the directory changed meanwhile.
  private boolean hold() throws IOException {
    // Newest first: once a log has a record, those before it have their final size.
    for (DataFile which : listing.readable().reversed()) {
      try {
        Disk.File file = disk.openToRead(which.name());
        files.put(which.name(), file);
        sizes.put(which.name(), file.size());
      } catch (NoSuchFileException pruned) {
        return false;
      }
    }
    // A listing is not atomic: it can miss both a pruned file and the snapshot that replaced it.
    if (!Listing.of(disk).equals(listing)) {
      return false;
    }
    if (listing.readable().isEmpty()) {
      throw new IOException("There is no Santoku data in " + disk.describe(""));
    }
    return true;
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("a frozen directory is read-only");
  }

  /// The first bytes of a file, which stays open for the next reader.
  private record Prefix(Disk.File file, long size) implements Disk.File {
    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      ByteBuffer part = into.slice(into.position(), Math.clamp(size - offset, 0, into.remaining()));
      file.read(offset, part);
      into.position(into.position() + part.position());
    }

    @Override
    public void write(long offset, ByteBuffer from) {
      throw readOnly();
    }

    @Override
    public void truncate(long newSize) {
      throw readOnly();
    }

    @Override
    public void sync() {
      throw readOnly();
    }

    @Override
    public void close() {}
  }
}
