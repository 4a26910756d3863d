package io.santoku.redis.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.rdb.StoredLibraries;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A cluster's libraries and loaded scripts. They are in the home's system database, so that every
/// shard can run them, wherever it moves. Only a dynamic command may use it.
final class ClusterCode implements AutoCloseable {
  /// A hash of sources, by digest.
  private static final String SCRIPTS = "scripts";

  /// Written at each flush, so that even one that deletes nothing reaches the other nodes.
  private static final String FLUSHED = "scripts-flushed";

  private static final int MAX_SCRIPTS = 100_000;
  private static final long CATCH_UP_MILLIS = 1000;

  private final Call call;
  private final boolean isForShard;
  private final Transaction transaction;
  private final HashValue hash;
  private final GrowableBuffer names;

  private ClusterCode(Call call) {
    Store home = call.server().scriptFacts().home;
    this.call = call;
    this.isForShard = home != null;
    this.transaction = home == null ? call.transaction() : home.newTransaction();
    this.hash = new HashValue(transaction);
    this.names = new GrowableBuffer(call.workspace().allocator());
  }

  /// Null outside a cluster.
  static @Nullable ClusterCode of(Call call) {
    return call.server().store().shard() == null
        ? null
        : call.local(ClusterCode.class, ClusterCode::new);
  }

  static boolean isFlushedBy(EffectReader effect) {
    return effect.database() == Store.SYSTEM_DATABASE
        && effect.key().length() == FLUSHED.length()
        && effect.key().toString().equals(FLUSHED);
  }

  List<byte[]> libraries() {
    return read(() -> {
      var codes = new ArrayList<byte[]>();
      HashValue stored = hash.open(find(StoredLibraries.KEY));
      for (boolean more = stored.first(); more; more = stored.next()) {
        codes.add(stored.value().toByteArray());
      }
      return codes;
    });
  }

  Optional<byte[]> script(String digest) {
    Optional<byte[]> known = read(() -> findScript(digest));
    return known.isPresent() || !catchUp() ? known : read(() -> findScript(digest));
  }

  /// Waits a moment for what another node may just have acknowledged. Returns whether there may
  /// have been any.
  boolean catchUp() {
    Store home = transaction.store();
    if (!isForShard || home.role() == Role.PRIMARY) {
      return false;
    }
    var isCurrent = new CompletableFuture<Boolean>();
    Objects.requireNonNull(home.journal()).whenCurrent(isCurrent::complete);
    return isCurrent.completeOnTimeout(false, CATCH_UP_MILLIS, TimeUnit.MILLISECONDS).join();
  }

  void addScript(String digest, Slice text) {
    checkWritable();
    if (findScript(digest).isEmpty()) {
      HashValue scripts = hash.open(find(SCRIPTS));
      if (scripts.size() >= MAX_SCRIPTS) {
        throw new ErrorReply("OOM a cluster keeps at most " + MAX_SCRIPTS + " loaded scripts");
      }
      scripts.put(call.offHeap(digest.getBytes(US_ASCII)), text, Records.NO_DEADLINE, Cause.NONE);
    }
  }

  void flushScripts() {
    checkWritable();
    hash.open(find(SCRIPTS)).clear(Cause.NONE);
    find(FLUSHED).setString(call.offHeap(call.nowMillis()), Records.NO_DEADLINE, Cause.NONE);
    call.server().scriptFacts().scriptFlushes.incrementAndGet();
  }

  @Override
  public void close() {
    hash.close();
    names.close();
    if (isForShard) {
      transaction.close();
    }
  }

  static ErrorReply notWithKeys() {
    return new ErrorReply(
        "ERR In a cluster, this command cannot be in a transaction that has keys");
  }

  private void checkWritable() {
    if (isForShard) {
      throw notWithKeys();
    } else if (call.dynamic().isReadOnly(Store.SYSTEM_DATABASE)) {
      throw ErrorReply.readOnlyReplica();
    }
    call.dynamic().checkWritable(false);
  }

  private Optional<byte[]> findScript(String digest) {
    HashValue scripts = hash.open(find(SCRIPTS));
    return scripts.find(call.offHeap(digest.getBytes(ISO_8859_1)))
        ? Optional.of(scripts.value().toByteArray())
        : Optional.empty();
  }

  private <T> T read(Supplier<T> reading) {
    if (!isForShard) {
      return reading.get();
    }
    transaction.beginDynamic();
    try {
      return reading.get();
    } finally {
      transaction.commit();
    }
  }

  private Entry find(String key) {
    names.truncate(0);
    names.append(key.getBytes(US_ASCII));
    long keyHash = transaction.store().hash(names.address(), names.length());
    return new Entry(transaction)
        .find(Store.SYSTEM_DATABASE, names.address(), names.length(), keyHash);
  }
}
