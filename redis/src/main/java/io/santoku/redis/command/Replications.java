package io.santoku.redis.command;

import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Slice;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// All of a server's kinds of [Replication], as one. Where they disagree, the first added counts.
public final class Replications implements Replication {
  private final List<Replication> parts = new CopyOnWriteArrayList<>();

  public void add(Replication part) {
    parts.add(part);
  }

  public void remove(Replication part) {
    parts.remove(part);
  }

  /// The one of this type, which must have been added.
  public <T extends Replication> T part(Class<T> type) {
    return parts.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  @Override
  public @Nullable Primary primary() {
    return parts.stream()
        .map(Replication::primary)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public List<Follower> followers() {
    return parts.stream().flatMap(part -> part.followers().stream()).toList();
  }

  @Override
  public long offset() {
    return parts.stream().mapToLong(Replication::offset).filter(at -> at > 0).findFirst().orElse(0);
  }

  @Override
  public void describe(BiConsumer<String, Object> field) {
    parts.forEach(part -> part.describe(field));
  }

  @Override
  public void describeCounts(BiConsumer<String, Object> field) {
    parts.forEach(part -> part.describeCounts(field));
  }

  @Override
  public void published(Transaction transaction, Slice channel, Slice message, boolean isToShard) {
    for (Replication part : parts) {
      part.published(transaction, channel, message, isToShard);
    }
  }

  @Override
  public void countHolders(
      long position, boolean isSynced, IntConsumer count, CompletableFuture<?> wait) {
    List<Replication> asked = List.copyOf(parts);
    var counts = new int[asked.size()];
    for (int i = 0; i < counts.length; i++) {
      int part = i;
      IntConsumer partCount =
          holders -> {
            synchronized (counts) {
              counts[part] = Math.max(counts[part], holders);
              count.accept(IntStream.of(counts).sum());
            }
          };
      asked.get(part).countHolders(position, isSynced, partCount, wait);
    }
  }
}
