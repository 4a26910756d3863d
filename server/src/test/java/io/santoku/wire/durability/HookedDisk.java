package io.santoku.wire.durability;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.server.Server;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;

/// A real directory, with a test's own code run before each opening, read and write.
final class HookedDisk implements Disk {
  interface Hook {
    void run() throws IOException;
  }

  volatile Hook beforeOpen = () -> {};
  volatile Hook beforeRead = () -> {};
  volatile Hook beforeWrite = () -> {};

  private final Disk disk;

  HookedDisk(Path directory) {
    this.disk = new LocalDisk(directory);
  }

  /// Starts a server on this disk, with a free port for Redis clients.
  Server serve(Settings settings) throws IOException {
    return Server.start(settings, InstantSource.system(), this, Set.of(SettingCatalog.PORT));
  }

  void fillUp() {
    beforeWrite =
        () -> {
          throw new IOException("No space left on device");
        };
  }

  void makeRoom() {
    beforeWrite = () -> {};
  }

  @Override
  public String describe(String name) {
    return disk.describe(name);
  }

  @Override
  public Closeable lock() throws IOException {
    return disk.lock();
  }

  @Override
  public List<String> list() throws IOException {
    return disk.list();
  }

  @Override
  public File create(String name) throws IOException {
    return new HookedFile(disk.create(name));
  }

  @Override
  public File openToRead(String name) throws IOException {
    beforeOpen.run();
    return new HookedFile(disk.openToRead(name));
  }

  @Override
  public File openToWrite(String name) throws IOException {
    beforeOpen.run();
    return new HookedFile(disk.openToWrite(name));
  }

  @Override
  public void rename(String name, String newName) throws IOException {
    disk.rename(name, newName);
  }

  @Override
  public void delete(String name) throws IOException {
    disk.delete(name);
  }

  @Override
  public void syncDirectory() throws IOException {
    disk.syncDirectory();
  }

  private final class HookedFile implements File {
    private final File file;

    HookedFile(File file) {
      this.file = file;
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      beforeRead.run();
      file.read(offset, into);
    }

    @Override
    public void write(long offset, ByteBuffer from) throws IOException {
      beforeWrite.run();
      file.write(offset, from);
    }

    @Override
    public void truncate(long size) throws IOException {
      file.truncate(size);
    }

    @Override
    public void sync() throws IOException {
      file.sync();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
