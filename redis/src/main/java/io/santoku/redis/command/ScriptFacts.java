package io.santoku.redis.command;

import io.santoku.engine.Store;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// What the thread that runs scripts shares with the others. Thread-safe.
public final class ScriptFacts {
  /// The digests of scripts, and the lower-case names of functions, that have promised not to
  /// write.
  public final Set<String> readOnlyScripts = ConcurrentHashMap.newKeySet();

  public final Set<String> readOnlyFunctions = ConcurrentHashMap.newKeySet();

  /// For each of the two interpreters, for the cached sources, and for the functions' names and
  /// descriptions.
  public volatile long maxBytes = Long.MAX_VALUE;

  /// Rises whenever the stored libraries may differ from what some thread has loaded of them.
  public final AtomicLong libraryChanges;

  /// Rises at each `SCRIPT FLUSH` in a cluster, and has the cached scripts forgotten.
  public final AtomicLong scriptFlushes;

  /// For a shard, the store that has the cluster's libraries and loaded scripts. Otherwise null.
  public final @Nullable Store home;

  public volatile int scriptCount;
  public volatile long sourceBytes;
  public volatile int libraryCount;
  public volatile int functionCount;
  public final AtomicLong scriptInterpreterBytes = new AtomicLong();
  public final AtomicLong functionInterpreterBytes = new AtomicLong();

  public ScriptFacts() {
    this(new AtomicLong(), new AtomicLong(), null);
  }

  private ScriptFacts(AtomicLong libraryChanges, AtomicLong scriptFlushes, @Nullable Store home) {
    this.libraryChanges = libraryChanges;
    this.scriptFlushes = scriptFlushes;
    this.home = home;
  }

  /// These must be the facts of `home`.
  public ScriptFacts forShard(Store home) {
    return new ScriptFacts(libraryChanges, scriptFlushes, home);
  }
}
