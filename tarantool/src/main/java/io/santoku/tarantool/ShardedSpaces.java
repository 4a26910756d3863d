package io.santoku.tarantool;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IndexType;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.ShardKey;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A cluster's spaces and procedures, for one user: it picks the shards for a request, and makes
/// one answer of theirs. Each shard checks the user's rights itself.
///
/// Every answer is an array of results, or a [BoxException].
final class ShardedSpaces {
  private static final int EVERY_SHARD = -2;
  private static final int TUPLES_PER_STRETCH = 512;
  private static final int BYTES_PER_STRETCH = 1 << 20;
  private static final byte[] NIL = Messages.encode(null);

  private final ShardLink link;
  private final int shardCount;
  private final int maxBytes;

  ShardedSpaces(ShardLink link, int shardCount, int maxBytes) {
    this.link = link;
    this.shardCount = shardCount;
    this.maxBytes = maxBytes;
  }

  /// Whether a result of [#ownerOf] is a shard, which can answer the request by itself.
  static boolean isOneShard(int owner) {
    return owner != EVERY_SHARD;
  }

  int ownerOf(Space space, Request request) {
    int slot = slotOf(space, request);
    if (slot != Slots.NONE) {
      return Shard.numberOf(slot, shardCount);
    }
    // A write that names no slot is wrong, or leaves its key to a sequence. Any shard will do.
    return request.writes() ? ThreadLocalRandom.current().nextInt(shardCount) : EVERY_SHARD;
  }

  /// The key is a shard key's one value, or an array of its values.
  int ownerOf(byte[] key) {
    var values = new MessageWriter();
    if (new MessageReader(key).type() != MessageType.ARRAY) {
      values.arrayHeader(1);
    }
    values.append(key);
    int slot = ShardKey.slotOfParts(values.toByteArray());
    if (slot == Slots.NONE) {
      throw ErrorCode.ILLEGAL_PARAMS.with("a shard key should be a scalar, or an array of scalars");
    }
    return Shard.numberOf(slot, shardCount);
  }

  /// For any data request, and any kind of inquiry but a page.
  CompletableFuture<byte[]> run(Space space, Request request, Inquiry.Kind kind) {
    request.inquiry = Inquiry.of(kind, space, request.indexId);
    int owner = ownerOf(space, request);
    if (isOneShard(owner)) {
      return link.ask(owner, request);
    }
    return switch (kind) {
      case COUNT, SIZE, BYTES -> sum(request);
      case GET -> link.ask(0, request); // The key is not a whole one, as any shard will say.
      case TUPLES, PAGE ->
          isRtree(space, request)
              ? join(space, request).thenApply(Results::toArray)
              : new MergedSelect(link, everyShard(), space, request, null, maxBytes)
                  .run(Integer.MAX_VALUE)
                  .thenApply(merged -> merged.results().toArray());
    };
  }

  /// The next stretch of a search: its tuples, and then the position to go on from, or nil.
  CompletableFuture<byte[]> walk(Space space, Request search, byte @Nullable [] after) {
    if (isRtree(space, search)) {
      search.limit = Integer.MAX_VALUE;
      return join(space, search).thenApply(results -> endedWith(results, null));
    }
    search.limit = TUPLES_PER_STRETCH;
    int owner = ownerOf(space, search);
    IntStream shards = isOneShard(owner) ? IntStream.of(owner) : everyShard();
    return new MergedSelect(link, shards, space, search, after, maxBytes)
        .run(Math.min(BYTES_PER_STRETCH, maxBytes / 4))
        .thenApply(merged -> endedWith(merged.results(), merged.rest()));
  }

  CompletableFuture<byte[]> call(byte[] key, Request call) {
    return link.ask(ownerOf(key), call);
  }

  /// Its one result is a list of each shard's first result. It ends only when every shard has.
  CompletableFuture<byte[]> callEverywhere(Request call) {
    var bytes = new AtomicLong();
    List<CompletableFuture<byte[]>> firsts =
        everyShard()
            .mapToObj(shard ->
                link.ask(shard, call)
                    .handle((results, failure) -> {
                      if (failure != null) {
                        throw blame(shard, ShardLink.ofOneStep(ShardLink.errorOf(failure)));
                      }
                      var reader = new MessageReader(results);
                      byte[] first = reader.readArrayHeader() == 0 ? NIL : reader.readEncoded();
                      if (bytes.addAndGet(first.length) > maxBytes) {
                        throw DataRequests.tooLong();
                      }
                      return first;
                    }))
            .toList();
    return all(firsts)
        .thenApply(list -> {
          var out = new MessageWriter();
          out.arrayHeader(1);
          out.arrayHeader(list.size());
          list.forEach(out::append);
          return out.toByteArray();
        });
  }

  private CompletableFuture<byte[]> sum(Request request) {
    return all(everyShard().mapToObj(shard -> link.ask(shard, request)).toList())
        .thenApply(
            counts -> Messages.tuple(counts.stream().mapToLong(c -> Row.of(c).integer(0)).sum()));
  }

  /// With no order to keep, shards are asked one after another, for as long as tuples are wanted.
  private CompletableFuture<Results> join(Space space, Request select) {
    if (IteratorType.of(select.iterator) == IteratorType.NEIGHBOR) {
      throw ErrorCode.UNSUPPORTED.with(
          "A cluster", "the iterator NEIGHBOR across shards; use cluster.map_reduce");
    }
    var results = new Results(maxBytes);
    long end = select.offset + select.limit;
    CompletableFuture<Long> seen = CompletableFuture.completedFuture(0L);
    for (int number = 0; number < shardCount; number++) {
      int shard = number;
      seen =
          seen.thenCompose(before -> {
            if (before >= end && shard > 0) {
              return CompletableFuture.completedFuture(before);
            }
            Request part = select.sameSearch();
            part.limit = end - before;
            part.inquiry = Inquiry.of(Inquiry.Kind.TUPLES, space, select.indexId);
            return link.ask(shard, part)
                .thenApply(found -> {
                  List<byte[]> tuples = Messages.split(found);
                  tuples.stream().skip(Math.max(select.offset - before, 0)).forEach(results::add);
                  return before + tuples.size();
                });
          });
    }
    return seen.thenApply(_ -> results);
  }

  private IntStream everyShard() {
    return IntStream.range(0, shardCount);
  }

  private static int slotOf(Space space, Request request) {
    ShardKey key = space.shardKey();
    if (key == null) {
      return Slots.NONE;
    }
    return switch (request.type) {
      case INSERT, REPLACE, UPSERT -> key.slotOfTuple(request.tuple);
      default -> {
        Index index = space.index(request.indexId);
        IteratorType iterator =
            request.writes() ? IteratorType.EQ : IteratorType.of(request.iterator);
        yield iterator == IteratorType.EQ || iterator == IteratorType.REQ
            ? key.slotOfKey(index, request.key)
            : Slots.NONE;
      }
    };
  }

  private static boolean isRtree(Space space, Request select) {
    return space.index(select.indexId).type() == IndexType.RTREE;
  }

  private static byte[] endedWith(Results tuples, byte @Nullable [] position) {
    tuples.add(Messages.encode(position));
    return tuples.toArray();
  }

  private static BoxException blame(int shard, BoxException error) {
    return new BoxException(
        error.code(),
        "%s (on shard %d; others may have run the function)".formatted(error.text(), shard));
  }

  private static CompletableFuture<List<byte[]>> all(List<CompletableFuture<byte[]>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(_ -> parts.stream().map(CompletableFuture::resultNow).toList());
  }
}
