package io.santoku.server;

import io.santoku.engine.Threads;
import io.santoku.engine.durability.Persistence;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Recovery, on a thread of its own so that it runs while the network starts.
final class Loading {
  private final Persistence durability;
  private final boolean force;
  private final Thread thread = new Thread(this::run, "santoku-loading");
  private volatile @Nullable Throwable failure;

  private Loading(Persistence durability, boolean force) {
    this.durability = durability;
    this.force = force;
  }

  static Loading begin(Persistence durability, boolean force) {
    var loading = new Loading(durability, force);
    loading.thread.start();
    return loading;
  }

  /// Waits for the end, and throws whatever recovery did.
  void await() throws IOException {
    Threads.joinUninterruptibly(thread);
    switch (failure) {
      case null -> {}
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw new IOException(e);
    }
  }

  /// Stops it, if it is still reading, and waits for the end.
  void cancel() {
    durability.progress().cancel();
    Threads.joinUninterruptibly(thread);
  }

  private void run() {
    try {
      durability.recover(force);
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
  }
}
