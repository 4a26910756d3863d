package io.santoku.cluster.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.cluster.member.Fields;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Entry;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Keeps the [Placement] as one string in the home store's system database. It is for one thread,
/// on the home's leader. Each call blocks, and throws unless this node still leads after it.
public final class Ledger {
  private static final byte[] KEY = "placement".getBytes(US_ASCII);
  private static final long PATIENCE_SECONDS = 5;

  private final Replica home;
  private final Store store;
  private byte[] lastBytes = {};
  private Placement last = Placement.NONE;

  public Ledger(Replica home) {
    this.home = home;
    this.store = home.store();
  }

  /// It is committed, and was the latest at some moment during the call.
  public Placement read() throws IOException {
    byte[] found = visit(null);
    if (!Arrays.equals(found, lastBytes)) {
      last = found.length == 0 ? Placement.NONE : Placement.read(new Fields(found));
      lastBytes = found;
    }
    return last;
  }

  /// Replaces what was last read, unless that has been replaced since. If it throws, the new one
  /// may yet commit.
  public void write(Placement next) throws IOException {
    byte[] bytes = Fields.encode(next);
    if (!Arrays.equals(visit(bytes), lastBytes)) {
      throw new IOException("another leader has changed the placement");
    }
    last = next;
    lastBytes = bytes;
  }

  /// Returns what it found, once that and the replacement are committed.
  private byte[] visit(byte @Nullable [] replacement) throws IOException {
    byte[] found;
    CompletableFuture<Boolean> isCommitted;
    try (Transaction transaction = store.newTransaction();
        var buffer = new GrowableBuffer(store.allocator())) {
      buffer.append(KEY);
      buffer.append(replacement == null ? new byte[0] : replacement);
      long key = buffer.address();
      long position;
      transaction.beginDynamic();
      try {
        if (home.isHandingOver() || store.role() != Role.PRIMARY) {
          throw new IOException("this node does not lead the cluster");
        }
        Entry entry =
            new Entry(transaction)
                .find(Store.SYSTEM_DATABASE, key, KEY.length, store.hash(key, KEY.length));
        found = entry.exists() ? entry.value().toByteArray() : new byte[0];
        if (replacement != null && Arrays.equals(found, lastBytes)) {
          Slice value = new Slice().wrap(key + KEY.length, replacement.length);
          entry.setString(value, Records.NO_DEADLINE, Cause.NONE);
        }
      } finally {
        position = transaction.commit();
        transaction.reportMemory();
      }
      isCommitted = home.whenCommitted(position);
    }
    if (!isCommitted.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join()
        || store.role() != Role.PRIMARY) {
      throw new IOException("a majority has not confirmed this node as the cluster's leader");
    }
    return found;
  }
}
