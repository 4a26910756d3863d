package io.santoku.redis.script;

import io.santoku.engine.Mirror;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectReader;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.rdb.StoredLibraries;

/// Has the [Libraries] loaded afresh, or the scripts forgotten, once another node has changed them.
public final class LibraryMirror implements Mirror {
  private final ScriptFacts facts;

  public LibraryMirror(ScriptFacts facts) {
    this.facts = facts;
  }

  @Override
  public void applying(EffectReader effect, Transaction transaction) {
    if (StoredLibraries.areAt(effect.database(), effect.key())) {
      facts.libraryChanges.incrementAndGet();
    } else if (ClusterCode.isFlushedBy(effect)) {
      facts.scriptFlushes.incrementAndGet();
    }
  }

  @Override
  public void reloaded(Transaction transaction) {
    facts.libraryChanges.incrementAndGet();
  }
}
