package io.santoku.server;

import static io.santoku.server.config.BackupSettings.BACKUP_DIR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.console.host.Backups;
import io.santoku.engine.Threads;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.Inspection;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes backups for the console, one at a time, on a thread of their own. Thread-safe.
final class ServerBackups implements Backups, AutoCloseable {
  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  private static final System.Logger LOG = System.getLogger(ServerBackups.class.getName());

  private final ServerParts server;
  private volatile @Nullable BackupJob job;
  private @Nullable Thread thread;
  private boolean isClosed;

  ServerBackups(ServerParts server) {
    this.server = server;
  }

  @Override
  public boolean hasDataDirectory() {
    return server.hasDirectory();
  }

  @Override
  public @Nullable String snapshotFailure() {
    return server.persistence().status().snapshotFailure();
  }

  @Override
  public @Nullable String obstacle() {
    if (!server.hasDirectory()) {
      return "This server has no dir, so it has no files to back up";
    } else if (server.cluster() != null) {
      return "A cluster cannot be backed up here: a node has only some of the shards, and"
          + " nothing could restore a cluster from their files";
    }
    return server.settings().get(BACKUP_DIR).isEmpty() ? "The setting backup-dir is empty" : null;
  }

  @Override
  public List<StoredBackup> list(int limit) throws IOException {
    BackupShelf shelf = shelf();
    try {
      return shelf.list(limit);
    } catch (IOException failure) {
      throw new IOException("Cannot read backup-dir: " + Failures.describe(failure), failure);
    }
  }

  @Override
  public @Nullable BackupJob job() {
    return job;
  }

  @Override
  public synchronized BackupJob startMaking() throws IOException {
    BackupShelf shelf = shelf();
    String name = shelf.unusedName(server.persistence().store().clock().instant());
    return start(
        BackupWork.MAKE,
        name,
        () -> {
          new BackupMaker(server, shelf).make(name);
          LOG.log(INFO, "Made " + shelf.home().resolve(name));
        });
  }

  @Override
  public synchronized BackupJob startVerifying(String name) throws IOException {
    StoredBackup backup = shelf().find(name);
    if (!backup.isWhole()) {
      throw new IOException("That backup was not finished");
    }
    return start(BackupWork.VERIFY, name, () -> verify(new LocalDisk(Path.of(backup.path()))));
  }

  @Override
  public synchronized void delete(String name) throws IOException {
    BackupShelf shelf = shelf();
    StoredBackup backup = shelf.find(name);
    BackupJob latest = job;
    if (latest != null && latest.isRunning() && latest.name().equals(BackupShelf.wholeName(name))) {
      throw new IOException("That backup is being made or verified");
    }
    try {
      if (backup.isWhole()) {
        shelf.markPartial(name);
      }
      shelf.deletePartial(name);
    } catch (IOException failure) {
      throw new IOException("Cannot delete the backup: " + Failures.describe(failure), failure);
    }
    LOG.log(INFO, "Deleted " + backup.path());
  }

  /// It abandons the job that is under way.
  @Override
  public synchronized void close() {
    isClosed = true;
    if (thread != null) {
      thread.interrupt();
      Threads.joinUninterruptibly(thread);
    }
  }

  private BackupShelf shelf() throws IOException {
    String obstacle = obstacle();
    if (obstacle != null) {
      throw new IOException(obstacle);
    }
    return new BackupShelf(
        server.settings().locate(BACKUP_DIR).orElseThrow().toAbsolutePath().normalize());
  }

  private BackupJob start(BackupWork work, String name, Task task) throws IOException {
    BackupJob latest = job;
    if (isClosed) {
      throw new IOException("The server is stopping");
    } else if (latest != null && latest.isRunning()) {
      throw new IOException("A backup is already being made or verified");
    }
    var started = new BackupJob(work, name, true, null);
    job = started;
    thread = Thread.ofPlatform().name("santoku-backup").start(() -> perform(started, task));
    return started;
  }

  private void perform(BackupJob started, Task task) {
    String failure = "It was cut short";
    try {
      task.run();
      failure = null;
    } catch (InterruptedException | ClosedByInterruptException _) {
      LOG.log(INFO, "Work on " + started.name() + " was abandoned, as the server is stopping");
    } catch (IOException | RuntimeException e) {
      failure = Failures.describe(e);
      LOG.log(WARNING, "Work on " + started.name() + " failed: " + failure);
    } finally {
      job = new BackupJob(started.work(), started.name(), false, failure);
    }
  }

  private static void verify(Disk backup) throws IOException {
    Backup.refuseIfIncomplete(backup);
    String problem = Inspection.of(backup).problem();
    if (problem != null) {
      throw new IOException(problem);
    }
  }
}
