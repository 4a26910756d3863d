package io.santoku.redis.router;

import io.santoku.redis.command.Command;
import io.santoku.redis.command.Merge;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/// Makes one reply of those that several shards give to a command.
///
/// @param partOfKey for [Merge#BY_KEY], which of the replies has each key
/// @param version of RESP
@SuppressWarnings("ArrayRecordComponent") // Mergers are never compared.
record Merger(Command command, Merge merge, int[] partOfKey, int version) {
  private static final int MAX_BYTES = 1 << 30;

  CompletableFuture<byte[]> whenAll(List<CompletableFuture<byte[]>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(_ -> merge(parts.stream().map(CompletableFuture::resultNow).toList()));
  }

  private byte[] merge(List<byte[]> replies) {
    List<byte[]> errors = replies.stream().filter(Encoded::isError).toList();
    if (!errors.isEmpty()) {
      return failure(errors, replies.size());
    } else if (replies.stream().mapToLong(reply -> reply.length).sum() > MAX_BYTES) {
      return Encoded.error("ERR The shards' replies come to more than 1 GB; ask for fewer keys");
    }
    return switch (merge) {
      case SUM -> Encoded.line(':', sum(replies));
      case LEAST -> Encoded.line(':', replies.stream().mapToLong(Merger::number).min().orElse(0));
      case STATUS -> replies.isEmpty() ? Encoded.line('+', "OK") : replies.getFirst();
      case ANY -> any(replies.stream().filter(reply -> !Encoded.isNil(reply)).toList());
      case JOINED -> joined(replies);
      case BY_KEY -> byKey(replies);
    };
  }

  /// Unless every shard has refused a write alike, it may have been done in part.
  private byte[] failure(List<byte[]> errors, int shards) {
    byte[] first = errors.getFirst();
    if (!command.writes()
        || (errors.size() == shards
            && errors.stream().allMatch(other -> Arrays.equals(other, first)))) {
      return first;
    }
    return Encoded.error(
        "%s '%s' failed on %d of its %d shards, and may have been done in part: %s"
            .formatted(
                Courier.UNCERTAIN,
                command.name(),
                errors.size(),
                shards,
                Encoded.textAt(first, 0)));
  }

  private byte[] any(List<byte[]> found) {
    if (found.isEmpty()) {
      return version == 2 ? Encoded.line('$', -1) : Encoded.line('_', "");
    }
    return found.get(ThreadLocalRandom.current().nextInt(found.size()));
  }

  private static byte[] joined(List<byte[]> arrays) {
    var all = new ByteArrayOutputStream();
    all.writeBytes(Encoded.line('*', sum(arrays)));
    for (byte[] array : arrays) {
      int start = Encoded.afterLine(array, 0);
      all.write(array, start, array.length - start);
    }
    return all.toByteArray();
  }

  private byte[] byKey(List<byte[]> arrays) {
    int[] next = arrays.stream().mapToInt(array -> Encoded.afterLine(array, 0)).toArray();
    var all = new ByteArrayOutputStream();
    all.writeBytes(Encoded.line('*', partOfKey.length));
    for (int part : partOfKey) {
      int start = next[part];
      next[part] = Encoded.afterString(arrays.get(part), start);
      all.write(arrays.get(part), start, next[part] - start);
    }
    return all.toByteArray();
  }

  private static long sum(List<byte[]> replies) {
    return replies.stream().mapToLong(Merger::number).sum();
  }

  private static long number(byte[] reply) {
    return Encoded.numberAt(reply, 0);
  }
}
