package io.santoku.network.routing;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/// Lets the server's own code put a question to whichever node leads a shard, this one included.
/// Thread-safe, and nothing in it waits.
public interface ShardCalls {
  /// Answers on a shard's leader. It must not wait, nor complete before what it reveals is safe.
  interface Handler {
    /// To have the call made again, it fails with an [Undelivered] that cannot have run.
    CompletableFuture<byte[]> answer(int shard, byte[] request);
  }

  /// Every node registers the same services.
  void handle(String service, Handler handler);

  /// It follows changes of leader until the timeout, and fails with an [Undelivered]. Only a call
  /// that `isRepeatable` is made again if it may have run. The shard may be [Shard#HOME].
  CompletableFuture<byte[]> call(
      int shard, String service, byte[] request, boolean isRepeatable, Duration timeout);
}
