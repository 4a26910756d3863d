package io.santoku.network;

import io.netty.channel.EventLoop;
import io.santoku.engine.Transaction;
import io.santoku.engine.table.Prefetcher;
import java.util.ArrayList;
import java.util.List;

/// Puts off the lone requests of an event loop's clients until it has read from all that are ready,
/// so that their keys can be fetched from memory together, as a pipeline's are. It gains `get-1`
/// and `set-1` about 6%.
final class ShortReads {
  /// A longer read is likely to be a pipeline, which makes a batch by itself.
  static final int MAX_BYTES = 512;

  private final EventLoop loop;
  private final Transaction transaction;
  private final List<ConnectionHandler> waiting = new ArrayList<>();
  private final Runnable serveAtEndOfRound = this::serveAtEndOfRound;
  private boolean scheduled;

  ShortReads(EventLoop loop, Transaction transaction) {
    this.loop = loop;
    this.transaction = transaction;
  }

  void add(ConnectionHandler handler) {
    waiting.add(handler);
    if (waiting.size() == Prefetcher.CAPACITY) {
      serve();
    } else if (!scheduled) {
      scheduled = true;
      loop.execute(serveAtEndOfRound);
    }
  }

  private void serveAtEndOfRound() {
    scheduled = false;
    serve();
  }

  private void serve() {
    if (waiting.size() > 1) {
      for (int i = 0; i < waiting.size(); i++) {
        waiting.get(i).expectDeferred();
      }
      transaction.prefetch();
    }
    for (int i = 0; i < waiting.size(); i++) {
      waiting.get(i).serveDeferred();
    }
    waiting.clear();
  }
}
