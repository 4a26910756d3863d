package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import io.santoku.engine.Store;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.engine.durability.SnapshotFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes a server's directory a member's. Writing the [Identity] is the one step that decides:
/// until then the single server's files count, and are where they were.
final class MemberFiles implements Closeable {
  /// So far from the start that an empty node needs the snapshot, and is not taken to be close.
  private static final long SEED_INDEX = 1000;

  private static final String ASIDE = "before-raft";
  private static final System.Logger LOG = System.getLogger(MemberFiles.class.getName());

  private final Path home;
  private final Path directory;
  private final Closeable lock;

  MemberFiles(Path home) throws IOException {
    this.home = home;
    this.directory = Files.createDirectories(home.resolve(SetDirectory.NAME));
    new LocalDisk(home).syncDirectory();
    this.lock = new LocalDisk(directory).lock();
  }

  /// Null if it has none. What a crash left of an unfinished seed is then removed.
  @Nullable Identity readIdentity(PeerId self) throws IOException {
    Identity identity = Identity.read(directory);
    if (identity == null && Files.exists(directory.resolve("log"))) {
      throw new IOException(
          directory
              + " has a log, but has lost its file "
              + SetDirectory.MEMBER_FILE
              + ". Move the directory away, and this node joins its set afresh");
    } else if (identity == null) {
      Directories.deleteTree(directory.resolve("snapshot"));
    } else if (!identity.self().equals(self)) {
      throw new IOException(
          (directory + " belongs to the member " + identity.self() + ", but this node is " + self)
              + ". Give it that address, or an empty directory");
    } else {
      moveFormerFiles(identity);
    }
    return identity;
  }

  /// Writes a store as the first snapshot of a set of one.
  void seed(Store store, PeerId self, NodeOptions options) throws IOException {
    options.setSnapshotUri(directory.resolve("snapshot").toString());
    SnapshotStorage storage = options.getServiceFactory().createSnapshotStorage(options);
    SnapshotWriter writer = storage.init(null) ? storage.create() : null;
    if (writer == null) {
      throw new IOException("Cannot create a snapshot in " + directory);
    }
    var disk = new LocalDisk(Path.of(writer.getPath()));
    writer.addFile(
        SnapshotFiles.begin(store, disk, () -> new SnapshotFiles.Stamp(0, 0)).finish().fileName());
    writer.saveMeta(
        SnapshotMeta.newBuilder()
            .setLastIncludedIndex(SEED_INDEX)
            .setLastIncludedTerm(1)
            .addPeers(self.toString())
            .build());
    writer.close();
    storage.shutdown();
    Path seeded = directory.resolve("snapshot").resolve("snapshot_" + SEED_INDEX);
    new LocalDisk(seeded).syncDirectory();
    new LocalDisk(directory.resolve("snapshot")).syncDirectory();
    new LocalDisk(directory).syncDirectory();
  }

  Identity createIdentity(String set, PeerId self, List<PeerId> founders, boolean isJoining)
      throws IOException {
    String aside = ASIDE;
    for (int n = 2; Files.exists(home.resolve(aside)); n++) {
      aside = ASIDE + "." + n;
    }
    var identity = new Identity(set, self, founders, isJoining, aside);
    // No single server may be writing here, or start to.
    try (var _ = new LocalDisk(home).lock()) {
      identity.write(directory);
    }
    moveFormerFiles(identity);
    return identity;
  }

  void update(Identity identity) throws IOException {
    identity.write(directory);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private void moveFormerFiles(Identity identity) throws IOException {
    List<DataFile> files = Listing.of(new LocalDisk(home)).readable();
    if (files.isEmpty()) {
      return;
    }
    Path aside = Files.createDirectories(home.resolve(identity.asideName()));
    for (DataFile file : files) {
      Files.move(home.resolve(file.name()), aside.resolve(file.name()));
    }
    new LocalDisk(aside).syncDirectory();
    new LocalDisk(home).syncDirectory();
    LOG.log(System.Logger.Level.INFO, "Moved the single server's files to " + aside);
  }
}
