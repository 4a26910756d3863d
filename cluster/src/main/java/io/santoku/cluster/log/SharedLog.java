package io.santoku.cluster.log;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.storage.LogStorage;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets the logs of a node's groups share their syncs. Thread-safe.
///
/// A group writes to its own segment without a sync, and waits until a [copy][Redo] of that write
/// is stored here, where one sync serves all who are waiting. A *checkpoint* syncs the segments and
/// drops their copies. After a crash, a [SegmentRepair] comes before any group's log is read, which
/// then finds at most its last write torn, as if it had synced each one itself.
///
/// After any failure to write or sync it keeps the copies and stores no more, for any group.
public final class SharedLog implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SharedLog.class.getName());
  static final String DIRECTORY = "shared-log";

  /// It holds at most twice as much, all of which a start may have to write again.
  private static final int CHECKPOINT_BYTES = 64 << 20;

  private static final int MAX_BATCH_BYTES = 1 << 20;
  private static final int GROUP_RECENT_BYTES = 128 << 10;

  private final Path root;
  private final SegmentLog copies;
  private final int checkpointBytes;
  private final Executor checkpoints;

  /// At most one for each group, which waits for it.
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();

  private final ExecutorService syncer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("santoku-shared-log").factory());
  private volatile @Nullable IOException failure;

  // For the syncer alone. The first two are since the last checkpoint began.
  private final Set<SharingWriter> writers = new HashSet<>();
  private long storedBytes;
  private CompletableFuture<Void> checkpoint = CompletableFuture.completedFuture(null);

  private record Request(SharingWriter writer, ByteBuffer copy, CompletableFuture<Void> done) {}

  /// @param directories gives the disk at a path
  SharedLog(Path root, Function<Path, Disk> directories, int checkpointBytes, Executor checkpoints)
      throws IOException {
    Disk disk = directories.apply(root.resolve(DIRECTORY));
    this.root = root;
    this.copies = new SegmentLog(disk, checkpointBytes, new LoneWriter(disk), 0);
    this.checkpointBytes = checkpointBytes;
    this.checkpoints = checkpoints;
    try {
      SegmentRepair.replay(copies, name -> directories.apply(root.resolve(name)));
      dropCopiesBefore(copies.nextIndex());
    } catch (IOException e) {
      copies.shutdown();
      throw e;
    }
  }

  /// Repairs the logs that lie anywhere beneath a directory, none of which may be open.
  public static SharedLog open(Path root) throws IOException {
    LocalDisk.createDurably(root.resolve(DIRECTORY));
    return new SharedLog(
        root.toAbsolutePath(),
        LocalDisk::new,
        CHECKPOINT_BYTES,
        task -> Thread.ofPlatform().daemon().name("santoku-checkpoint").start(task));
  }

  /// For the options of a group whose log lies beneath the directory that this was opened on. Once
  /// the group has shut down, its files may be deleted.
  public JRaftServiceFactory storage() {
    return new StorageFactory() {
      @Override
      LogStorage open(Path directory, Disk disk) throws IOException {
        return openGroup(directory, disk, SegmentLog.SEGMENT_BYTES);
      }
    };
  }

  /// After the groups.
  @Override
  public void close() {
    if (syncer.isShutdown()) {
      return;
    }
    syncer.close();
    beginCheckpoint();
    checkpoint.join();
    copies.shutdown();
  }

  SegmentLog openGroup(Path directory, Disk disk, int segmentBytes) throws IOException {
    var writer = new SharingWriter(disk, this, root.relativize(directory).toString());
    return new SegmentLog(disk, segmentBytes, writer, GROUP_RECENT_BYTES);
  }

  /// Returns once the copy is synced.
  void store(SharingWriter writer, ByteBuffer copy) throws IOException {
    var request = new Request(writer, copy, new CompletableFuture<>());
    requests.add(request);
    try {
      syncer.execute(this::storeRequested);
    } catch (RejectedExecutionException closed) {
      throw new IOException("the shared log is closed", closed);
    }
    request.done.join();
    requireHealth();
  }

  void requireHealth() throws IOException {
    IOException known = failure;
    if (known != null) {
      throw new IOException("the shards' shared log has failed: " + known.getMessage(), known);
    }
  }

  synchronized void fail(IOException cause) {
    if (failure == null) {
      failure = cause;
      LOG.log(
          Level.ERROR, "No shard can write until this node is restarted: " + cause.getMessage());
    }
  }

  /// It runs once for each request, and so often finds that an earlier run has served it.
  private void storeRequested() {
    var batch = new ArrayList<Request>();
    for (long bytes = 0; bytes < MAX_BATCH_BYTES && !requests.isEmpty(); ) {
      batch.add(requests.remove());
      bytes += batch.getLast().copy.remaining();
    }
    try {
      if (failure == null && !batch.isEmpty()) {
        append(batch);
      }
    } catch (RuntimeException | Error e) {
      fail(new IOException(e.toString(), e));
    } finally {
      batch.forEach(request -> request.done.complete(null));
    }
  }

  private void append(List<Request> batch) {
    long firstIndex = copies.nextIndex();
    var entries = new ArrayList<LogEntry>();
    for (Request request : batch) {
      var entry = new LogEntry(EntryType.ENTRY_TYPE_DATA);
      entry.setId(new LogId(firstIndex + entries.size(), 0));
      entry.setData(request.copy);
      entries.add(entry);
      writers.add(request.writer);
      storedBytes += request.copy.remaining();
    }
    if (copies.appendEntries(entries) != entries.size()) {
      fail(new IOException("it cannot be written"));
    } else if (storedBytes >= checkpointBytes) {
      beginCheckpoint();
    }
  }

  /// It waits for the one before, which holds writers to the pace of the disk.
  private void beginCheckpoint() {
    checkpoint.join();
    List<SharingWriter> written = List.copyOf(writers);
    long end = copies.nextIndex();
    writers.clear();
    storedBytes = 0;
    checkpoint = CompletableFuture.runAsync(() -> runCheckpoint(written, end), checkpoints);
  }

  private void runCheckpoint(List<SharingWriter> written, long end) {
    try {
      for (SharingWriter writer : written) {
        writer.sync();
      }
      if (failure == null) {
        dropCopiesBefore(end);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  private void dropCopiesBefore(long index) throws IOException {
    if (!copies.truncatePrefix(index)) {
      throw new IOException("the shards' shared log cannot be written");
    }
  }
}
