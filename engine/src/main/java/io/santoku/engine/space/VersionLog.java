package io.santoku.engine.space;

import io.santoku.engine.space.SchemaVersion.Verdict;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The home store's record of the [SchemaVersion]s that some shard may still lack. Only dynamic
/// transactions use it, and a version is written and undone with the rows that it describes.
///
/// It follows the [VersionMark] in that one's tree: by its number each version without its changes,
/// and then those, by the number and a count.
final class VersionLog {
  /// Reached only while a shard is away, or by one enormous transaction.
  private static final long MAX_BYTES = 8 << 20;

  private static final int BATCH_BYTES = 256 << 10;

  final Adoptions adoptions = new Adoptions();

  // The turn of the transaction that made the latest version, and that one's number.
  private @Nullable Object authorsTurn;
  private long authorsNumber;

  /// Once the schema has followed the change. If it throws, the caller undoes that.
  void record(Spaces spaces, Schema before, RowChange change) {
    VersionMark mark = VersionMark.read(spaces);
    Object turn = spaces.transaction.turn();
    boolean isNew = !Objects.equals(turn, authorsTurn) || mark.number() != authorsNumber;
    SchemaVersion head =
        isNew
            ? new SchemaVersion(mark.number() + 1, Verdict.STANDS, Stakes.NONE, true, List.of())
            : SchemaVersion.of(Objects.requireNonNull(tree(spaces).get(keyOf(mark.number()))));
    // Nothing may come to rest on a version that could be taken back.
    if (mark.isOpen()
        && head.verdict() != Verdict.OPEN
        && change.spaceId() != SystemSpaces.SCHEMA) {
      throw busy("the shards are still checking an earlier change");
    } else if (tree(spaces).memoryBytes() > MAX_BYTES) {
      throw busy("too many changes have yet to reach every shard");
    }
    Stakes stakes = judge(head.stakes(), before, spaces.schema(), change);
    long number = head.number();
    putHead(
        spaces,
        new SchemaVersion(
            number,
            stakes.isRefusable() ? Verdict.OPEN : Verdict.STANDS,
            stakes,
            head.declaresKeyTable() && spaces.isDefiningKeyTable,
            List.of()));
    ByteTree tree = tree(spaces);
    long count = tree.size() - tree.rankOf(keyOf(number));
    tree.put(KeyEncoding.joined(keyOf(number), keyOf(count)), change.encode());
    new VersionMark(number, mark.isOpen() || stakes.isRefusable(), mark.fenced()).write(spaces);
    if (isNew) {
      authorsTurn = turn;
      authorsNumber = number;
      adoptions.expect(number, spaces.transaction);
    }
  }

  /// The first few after a number, up to one whose verdict is open.
  List<SchemaVersion> after(Spaces spaces, long number) {
    var versions = new ArrayList<SchemaVersion>();
    ByteTree tree = tree(spaces);
    long bytes = 0;
    for (boolean hasMore = tree.seek(keyOf(number + 1)); hasMore && bytes < BATCH_BYTES; ) {
      SchemaVersion head = SchemaVersion.of(tree.value());
      var changes = new ArrayList<RowChange>();
      while ((hasMore = tree.next()) && tree.key().length > Long.BYTES) {
        byte[] change = tree.value();
        bytes += change.length;
        changes.add(RowChange.of(change));
      }
      versions.add(head.with(head.verdict(), changes));
      hasMore &= head.verdict() != Verdict.OPEN;
    }
    return versions;
  }

  void decide(Spaces spaces, SchemaVersion open, Verdict verdict) {
    if (verdict == Verdict.TAKEN_BACK) {
      spaces.changeOwnSchema(() -> open.inverse().forEach(change -> change.repeat(spaces)));
      spaces.catalog.tellDependent(spaces);
    }
    putHead(spaces, open.with(verdict, List.of()));
    VersionMark mark = VersionMark.read(spaces);
    new VersionMark(mark.number(), false, mark.fenced()).write(spaces);
  }

  void forgetUpTo(Spaces spaces, long number) {
    ByteTree tree = tree(spaces);
    while (tree.seek(keyOf(1)) && ByteBuffer.wrap(tree.key()).getLong() <= number) {
      tree.remove(tree.key());
    }
  }

  private static Stakes judge(Stakes sofar, Schema before, Schema after, RowChange change) {
    Stakes stakes = sofar;
    for (Space space : after.spaces()) {
      Space old = before.find(space.id());
      if (!space.equals(old)) {
        ShardedDefinitions.check(after, old, space);
        stakes = stakes.with(old, space);
      }
    }
    boolean truncates = change.spaceId() == SystemSpaces.TRUNCATE && change.replacement() != null;
    return truncates || change.dropsSequence() ? stakes.destroying() : stakes;
  }

  private static void putHead(Spaces spaces, SchemaVersion head) {
    tree(spaces).put(keyOf(head.number()), head.encode());
  }

  private static ByteTree tree(Spaces spaces) {
    return VersionMark.treeOf(spaces);
  }

  private static byte[] keyOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private static BoxException busy(String reason) {
    return new BoxException(
        ErrorCode.TRANSACTION_CONFLICT.number(), "The schema cannot change for now: " + reason);
  }
}
