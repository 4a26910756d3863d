package io.santoku.tarantool;

import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.MessageReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A select from several shards, in the order that one server would give.
///
/// Shards send pages, in which each tuple has its [position][Cursor#position]: the bytes of its
/// entry in the index. Those settle collations, functions and ties, so the merge only compares
/// bytes. It holds at most two pages of each shard, however large the offset.
///
/// It goes in rounds, each begun by the end of the last, so only one thread has it at a time.
final class MergedSelect {
  private static final int MAX_PAGE_ROWS = 1024;
  private static final int SPARE_PAGE_ROWS = 16;
  private static final int BYTES_OF_ALL_PAGES = 2 << 20;
  private static final int MIN_PAGE_BYTES = 4 << 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(byte[] tuple, byte[] position) {}

  private static final class Source {
    final int shard;
    final Queue<Entry> entries = new ArrayDeque<>();
    long bytes;
    byte @Nullable [] fetchedUpTo;
    boolean mayHaveMore = true;

    Source(int shard, byte @Nullable [] after) {
      this.shard = shard;
      this.fetchedUpTo = after;
    }

    void add(byte[] page) {
      var reader = new MessageReader(page);
      for (int left = reader.readArrayHeader() / 2; left > 0; left--) {
        var entry = new Entry(reader.readEncoded(), reader.readPayload());
        entries.add(entry);
        fetchedUpTo = entry.position;
        bytes += entry.tuple.length + entry.position.length;
      }
      mayHaveMore = reader.readBoolean();
    }

    Entry take() {
      Entry entry = entries.remove();
      bytes -= entry.tuple.length + entry.position.length;
      return entry;
    }
  }

  private final ShardLink link;
  private final Request select;
  private final int definition;
  private final List<Source> sources;
  private final Comparator<Source> order;
  private final int pageBytes;
  private final Results results;
  private final CompletableFuture<MergedSelect> done = new CompletableFuture<>();
  private long toSkip;
  private long toGive;
  private byte @Nullable [] reached;

  /// It starts after a position, unless that is null.
  MergedSelect(
      ShardLink link,
      IntStream shards,
      Space space,
      Request select,
      byte @Nullable [] after,
      int maxBytes) {
    this.link = link;
    this.select = select;
    this.definition = Inquiry.of(Inquiry.Kind.PAGE, space, select.indexId).definition();
    this.sources = shards.mapToObj(shard -> new Source(shard, after)).toList();
    Comparator<Source> rising =
        Comparator.comparing(source -> source.entries.element().position, Arrays::compareUnsigned);
    this.order = IteratorType.of(select.iterator).isDescending() ? rising.reversed() : rising;
    this.pageBytes =
        Math.max(Math.min(BYTES_OF_ALL_PAGES, maxBytes / 2) / sources.size(), MIN_PAGE_BYTES);
    this.results = new Results(maxBytes);
    this.toSkip = select.offset;
    this.toGive = select.limit;
  }

  /// It stops early, at the end of a round, once the results take `enoughBytes`.
  CompletableFuture<MergedSelect> run(int enoughBytes) {
    var _ =
        fetch()
            .thenRun(() -> {
              if (merge() && results.bytes() < enoughBytes) {
                var _ = run(enoughBytes);
              } else {
                done.complete(this);
              }
            })
            .exceptionally(failure -> {
              done.completeExceptionally(failure);
              return null;
            });
    return done;
  }

  Results results() {
    return results;
  }

  /// The position of the last result, or null if no tuple follows that.
  byte @Nullable [] rest() {
    return sources.stream().anyMatch(source -> source.mayHaveMore || !source.entries.isEmpty())
        ? reached
        : null;
  }

  /// Tops up those that are low as well as those that are empty, which saves rounds.
  private CompletableFuture<Void> fetch() {
    long wanted = toSkip + toGive;
    long share = 2 * wanted / sources.size() + SPARE_PAGE_ROWS;
    long rows = Math.min(wanted, Math.min(share, MAX_PAGE_ROWS));
    var pages = new ArrayList<CompletableFuture<Void>>();
    for (Source source : sources) {
      if (source.mayHaveMore && source.entries.size() <= rows / 2 && source.bytes < pageBytes) {
        Request page = select.sameSearch();
        page.limit = rows;
        page.inquiry = new Inquiry(Inquiry.Kind.PAGE, definition, source.fetchedUpTo, pageBytes);
        pages.add(link.ask(source.shard, page).thenAccept(source::add));
      }
    }
    return CompletableFuture.allOf(pages.toArray(CompletableFuture<?>[]::new));
  }

  /// Returns whether it needs more pages.
  private boolean merge() {
    var heads = new PriorityQueue<>(order);
    sources.stream().filter(source -> !source.entries.isEmpty()).forEach(heads::add);
    while (toGive > 0 && !heads.isEmpty()) {
      Source first = heads.remove();
      Entry entry = first.take();
      if (toSkip > 0) {
        toSkip--;
      } else {
        results.add(entry.tuple);
        reached = entry.position;
        toGive--;
      }
      if (!first.entries.isEmpty()) {
        heads.add(first);
      } else if (first.mayHaveMore) {
        return toGive > 0;
      }
    }
    return false;
  }
}
