package io.santoku.engine.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/// A disk in memory that keeps no more than [Disk] promises, and can fill up, fail or lose power.
public final class SimulatedDisk implements Disk {
  public static final String FULL = "No space left on device";
  public static final String BROKEN = "Input/output error";

  /// Whatever changes the disk.
  public enum Operation {
    CREATE,
    WRITE,
    TRUNCATE,
    SYNC,
    RENAME,
    DELETE,
    SYNC_DIRECTORY
  }

  private final Random random;
  private final Map<String, SimulatedFile> files = new TreeMap<>();
  private final Map<String, SimulatedFile> storedFiles = new TreeMap<>();
  private final List<Consumer<Map<String, SimulatedFile>>> unsyncedNaming = new ArrayList<>();

  private volatile BiPredicate<Operation, String> failing = (_, _) -> false;
  private long operationsLeft = Long.MAX_VALUE;
  private long freeBytes = Long.MAX_VALUE;
  private int openFiles;
  private boolean locked;

  public SimulatedDisk(long seed) {
    this.random = new Random(seed);
  }

  /// After this many more operations, every one fails and changes nothing.
  public synchronized void losePowerAfter(int operations) {
    operationsLeft = operations;
  }

  public synchronized boolean hasPower() {
    return operationsLeft >= 0;
  }

  /// Fails the operations that match, given the file's name. The test may also block in there.
  public void failWhen(BiPredicate<Operation, String> condition) {
    failing = condition;
  }

  /// A write that needs more than is left is done in part, and then fails.
  public synchronized void leaveFree(long bytes) {
    freeBytes = bytes;
  }

  public void repair() {
    failWhen((_, _) -> false);
    leaveFree(Long.MAX_VALUE);
  }

  /// One of the disks that a loss of power could leave now. This one goes on unchanged.
  public synchronized SimulatedDisk afterPowerLoss() {
    var kept = new TreeMap<>(storedFiles);
    unsyncedNaming.stream().filter(_ -> random.nextBoolean()).forEach(step -> step.accept(kept));
    var survivor = new SimulatedDisk(random.nextLong());
    kept.forEach((name, file) -> survivor.put(name, file.contentsAfterPowerLoss(random)));
    return survivor;
  }

  /// What the death of the process would leave now: all that was written.
  public synchronized SimulatedDisk afterKill() {
    var survivor = new SimulatedDisk(random.nextLong());
    files.forEach((name, file) -> survivor.put(name, file.contents()));
    return survivor;
  }

  /// Every file, at one byte a character.
  public synchronized Map<String, String> contents() {
    var contents = new TreeMap<String, String>();
    files.forEach((name, file) -> contents.put(name, new String(file.contents(), ISO_8859_1)));
    return contents;
  }

  public synchronized int size(DataFile file) {
    return Objects.requireNonNull(files.get(file.name())).size();
  }

  /// Changes a file behind the server's back.
  public synchronized void edit(DataFile file, UnaryOperator<byte[]> change) {
    put(file.name(), change.apply(Objects.requireNonNull(files.get(file.name())).contents()));
  }

  public void flipBit(DataFile file, int offset) {
    edit(
        file,
        bytes -> {
          bytes[offset] ^= 0x10;
          return bytes;
        });
  }

  public synchronized int openFiles() {
    return openFiles;
  }

  @Override
  public String describe(String name) {
    return name;
  }

  @Override
  public synchronized Closeable lock() throws IOException {
    if (locked) {
      throw new IOException("The disk is in use by another server");
    }
    locked = true;
    return this::unlock;
  }

  @Override
  public synchronized List<String> list() {
    return List.copyOf(files.keySet());
  }

  @Override
  public File create(String name) throws IOException {
    var file = new SimulatedFile(new byte[0]);
    perform(
        Operation.CREATE,
        name,
        () -> {
          if (files.containsKey(name)) {
            throw new FileAlreadyExistsException(name);
          }
          changeNames(names -> names.put(name, file));
        });
    return openToWrite(name);
  }

  @Override
  public File openToRead(String name) throws IOException {
    return openToWrite(name);
  }

  @Override
  public synchronized File openToWrite(String name) throws IOException {
    var opened = new OpenFile(name, find(name));
    openFiles++;
    return opened;
  }

  @Override
  public void rename(String name, String newName) throws IOException {
    perform(
        Operation.RENAME,
        name,
        () -> {
          SimulatedFile file = find(name);
          changeNames(names -> {
            names.remove(name);
            names.put(newName, file);
          });
        });
  }

  @Override
  public void delete(String name) throws IOException {
    perform(Operation.DELETE, name, () -> changeNames(names -> names.remove(name)));
  }

  @Override
  public void syncDirectory() throws IOException {
    perform(
        Operation.SYNC_DIRECTORY,
        "",
        () -> {
          unsyncedNaming.forEach(step -> step.accept(storedFiles));
          unsyncedNaming.clear();
        });
  }

  private void perform(Operation operation, String name, Action action) throws IOException {
    perform(operation, name, action, () -> {});
  }

  private void perform(Operation operation, String name, Action action, Runnable onFailure)
      throws IOException {
    boolean fails = failing.test(operation, name);
    synchronized (this) {
      if (--operationsLeft < 0) {
        throw new IOException("The power is off");
      }
      if (fails) {
        onFailure.run();
        throw new IOException(BROKEN);
      }
      action.run();
    }
  }

  private void changeNames(Consumer<Map<String, SimulatedFile>> step) {
    step.accept(files);
    unsyncedNaming.add(step);
  }

  private void put(String name, byte[] contents) {
    var file = new SimulatedFile(contents);
    files.put(name, file);
    storedFiles.put(name, file);
  }

  private SimulatedFile find(String name) throws NoSuchFileException {
    SimulatedFile file = files.get(name);
    if (file == null) {
      throw new NoSuchFileException(name);
    }
    return file;
  }

  private synchronized void unlock() {
    locked = false;
  }

  private interface Action {
    void run() throws IOException;
  }

  private final class OpenFile implements File {
    private final String name;
    private final SimulatedFile file;
    private boolean closed;

    OpenFile(String name, SimulatedFile file) {
      this.name = name;
      this.file = file;
    }

    @Override
    public long size() {
      synchronized (SimulatedDisk.this) {
        return file.size();
      }
    }

    @Override
    public void read(long offset, ByteBuffer into) {
      synchronized (SimulatedDisk.this) {
        file.read((int) offset, into);
      }
    }

    @Override
    public void write(long offset, ByteBuffer from) throws IOException {
      perform(
          Operation.WRITE,
          name,
          () -> {
            int count = (int) Math.min(from.remaining(), freeBytes);
            freeBytes -= count;
            file.write((int) offset, from, count);
            if (from.hasRemaining()) {
              throw new IOException(FULL);
            }
          });
    }

    @Override
    public void truncate(long size) throws IOException {
      perform(Operation.TRUNCATE, name, () -> file.truncate((int) size));
    }

    @Override
    public void sync() throws IOException {
      perform(Operation.SYNC, name, file::sync, file::forgetDirtySectors);
    }

    @Override
    public void close() {
      synchronized (SimulatedDisk.this) {
        openFiles -= closed ? 0 : 1;
        closed = true;
      }
    }
  }
}
