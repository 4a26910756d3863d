package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.engine.durability.SetDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/// Which member of which set a directory belongs to. Raft's files count only once this is written.
///
/// @param set the name of the Raft group, which keeps the nodes of two sets from mixing their logs
/// @param founders the members until the log names others
/// @param asideName the directory for the files that it had as a single server
record Identity(
    String set, PeerId self, List<PeerId> founders, boolean isJoining, String asideName) {
  /// Null if there is none.
  static @Nullable Identity read(Path directory) throws IOException {
    Path file = directory.resolve(SetDirectory.MEMBER_FILE);
    if (!Files.exists(file)) {
      return null;
    }
    try {
      var in = new Fields(Files.readAllBytes(file));
      return new Identity(in.text(), in.peer(), in.peers(), in.flag(), in.text());
    } catch (IllegalArgumentException | NoSuchElementException e) {
      throw new IOException(file + " is damaged", e);
    }
  }

  Identity joined() {
    return new Identity(set, self, founders, false, asideName);
  }

  void write(Path directory) throws IOException {
    Directories.replace(
        directory,
        SetDirectory.MEMBER_FILE,
        Fields.encode(set, self, Peers.print(founders), isJoining, asideName));
  }
}
