package io.santoku.engine.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.santoku.engine.system.DirectoryLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// A directory of the real file system. Its files are for their owner alone.
public final class LocalDisk implements Disk {
  private final Path directory;

  public LocalDisk(Path directory) {
    this.directory = directory;
  }

  /// Makes the directory if it is missing, and those above it, so that they survive a loss of
  /// power.
  public static LocalDisk createDurably(Path directory) throws IOException {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      LocalDisk above = createDurably(parent);
      Files.createDirectories(directory);
      above.syncDirectory();
    }
    return new LocalDisk(directory);
  }

  @Override
  public String describe(String name) {
    return directory.resolve(name).toString();
  }

  @Override
  public Closeable lock() throws IOException {
    return DirectoryLock.acquire(directory);
  }

  @Override
  public List<String> list() throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    }
  }

  @Override
  public File create(String name) throws IOException {
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    return new ChannelFile(
        FileChannel.open(directory.resolve(name), Set.of(CREATE_NEW, READ, WRITE), ownerOnly));
  }

  @Override
  public File openToRead(String name) throws IOException {
    return new ChannelFile(FileChannel.open(directory.resolve(name), READ));
  }

  @Override
  public File openToWrite(String name) throws IOException {
    return new ChannelFile(FileChannel.open(directory.resolve(name), READ, WRITE));
  }

  @Override
  public void rename(String name, String newName) throws IOException {
    Files.move(directory.resolve(name), directory.resolve(newName), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(directory.resolve(name));
  }

  @Override
  public void syncDirectory() throws IOException {
    try (FileChannel channel = FileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }

  private record ChannelFile(FileChannel channel) implements File {
    @Override
    public long size() throws IOException {
      return channel.size();
    }

    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      long origin = offset - into.position();
      while (into.hasRemaining() && channel.read(into, origin + into.position()) >= 0) {}
    }

    @Override
    public void write(long offset, ByteBuffer from) throws IOException {
      for (long at = offset; from.hasRemaining(); ) {
        at += channel.write(from, at);
      }
    }

    @Override
    public void truncate(long size) throws IOException {
      channel.truncate(size);
    }

    @Override
    public void sync() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
