package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Says which partition a key is in, and which lock guards that.
///
/// Clients' keys are spread by their hash. The server's own databases have a bank of locks to
/// themselves, and their keys are placed by *owner*, so that all of a space's keys are under one lock
/// and other spaces' are not:
///
///     | 's' | owner: u32 | anything |
///
/// Any other key there is in partition zero.
public final class Partitions {
  public static final byte OWNED_KEY_TAG = 's';

  /// The partition of the server's own keys that have no owner.
  static final int OF_UNOWNED_KEYS = 0;

  /// No system space has an id that leads to it.
  static final int UNUSED_LOCK = PARTITIONS + 1;

  /// Owners below this are the system's, and share no partition with the others. Their ids are
  /// even, but for a few that go with the one before.
  private static final int FIRST_USER_OWNER = 512;

  private static final int SYSTEM_PARTITIONS = 64;
  private static final int USER_PARTITIONS = PARTITIONS - SYSTEM_PARTITIONS;

  /// It has no factor in common with [#USER_PARTITIONS]. It sets consecutive owners far apart, and
  /// so on different threads of a recovery.
  private static final long STRIDE = 119;

  private Partitions() {}

  public static int of(int database, Slice key, long hash) {
    return database >= 0 ? PartitionLocks.partitionOf(hash) : ofSystemKey(key);
  }

  public static int ofOwner(int owner) {
    return owner < FIRST_USER_OWNER
        ? (owner >>> 1) % SYSTEM_PARTITIONS
        : SYSTEM_PARTITIONS + (int) (owner * STRIDE % USER_PARTITIONS);
  }

  public static int lockOf(int database, int partition) {
    return database >= 0 ? partition : PARTITIONS + partition;
  }

  static int lockOf(int database, Slice key, long hash) {
    return lockOf(database, of(database, key, hash));
  }

  private static int ofSystemKey(Slice key) {
    boolean isOwned = key.length() > Integer.BYTES && key.byteAt(0) == OWNED_KEY_TAG;
    return isOwned ? ofOwner(Memory.getInt(key.address() + 1)) : OF_UNOWNED_KEYS;
  }
}
