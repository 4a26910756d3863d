package io.santoku.sql.run;

import io.santoku.sql.runtime.SqlSession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// The cluster, as the SQL of a node's home store needs it. Thread-safe, and nothing in it waits.
public interface Shards {
  /// Why a request has no reply. The message is for a client to read.
  final class NoReply extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean mayHaveRun;

    public NoReply(@Nullable String reason, boolean mayHaveRun) {
      super(reason, null, false, false);
      this.mayHaveRun = mayHaveRun;
    }

    boolean mayHaveRun() {
      return mayHaveRun;
    }
  }

  /// Zero until the cluster has formed.
  int count();

  /// Has [SqlService#answer] called on a shard's leader, or fails with [NoReply]. The shard may be
  /// [Shard#HOME].
  CompletableFuture<byte[]> call(int shard, byte[] request, boolean isRepeatable, Duration timeout);

  /// One for the home store, for a statement that has no connection behind it.
  Requester requester(Identity identity, SqlSession session);
}
