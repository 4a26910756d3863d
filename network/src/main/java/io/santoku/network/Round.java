package io.santoku.network;

import io.netty.channel.EventLoop;
import io.santoku.engine.Transaction;
import io.santoku.engine.table.Prefetcher;
import java.util.ArrayList;
import java.util.List;

/// What an event loop puts off until it has read from every client that is ready.
///
/// **Replies.** On io_uring, Netty keeps to its I/O for as long as writes lead to further reads,
/// and runs no task meanwhile. Under load, parked connections and held replies would wait for
/// tenths of a second. With no writes before the end of a round, it ends.
///
/// **Lone requests**, so that their keys can be fetched from memory together, as a pipeline's are.
/// That gains `get-1` and `set-1` about 6%.
final class Round {
  /// A longer read is likely to be a pipeline, which makes a batch by itself.
  static final int MAX_DEFERRED_BYTES = 512;

  private final EventLoop loop;
  private final Transaction transaction;
  private final LoopLoad load;
  private final List<ConnectionHandler> readFrom = new ArrayList<>();
  private final List<ConnectionHandler> deferred = new ArrayList<>();
  private final Runnable end = this::end;

  Round(EventLoop loop, Transaction transaction, LoopLoad load) {
    this.loop = loop;
    this.transaction = transaction;
    this.load = load;
  }

  /// Once a round for each client.
  void join(ConnectionHandler handler) {
    if (readFrom.isEmpty()) {
      load.roundBegan();
      loop.execute(end);
    }
    readFrom.add(handler);
  }

  void defer(ConnectionHandler handler) {
    deferred.add(handler);
    if (deferred.size() == Prefetcher.CAPACITY) {
      serveDeferred();
    }
  }

  private void end() {
    serveDeferred();
    for (int i = 0; i < readFrom.size(); i++) {
      readFrom.get(i).endRound();
    }
    readFrom.clear();
    load.roundEnded();
  }

  private void serveDeferred() {
    if (deferred.size() > 1) {
      for (int i = 0; i < deferred.size(); i++) {
        deferred.get(i).expectDeferred();
      }
      transaction.expectations().fetch();
    }
    for (int i = 0; i < deferred.size(); i++) {
      deferred.get(i).serveDeferred();
    }
    deferred.clear();
  }
}
