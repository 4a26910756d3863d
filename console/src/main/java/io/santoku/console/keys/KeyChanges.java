package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Nothing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Creating, editing, renaming, expiring and deleting keys.
final class KeyChanges {
  private static final long MAX_TTL_MILLIS = Duration.ofDays(36_500).toMillis();

  record KeyToCreate(
      @Nullable Integer database, Bytes key, NewItem item, @Nullable Long ttlMillis) {}

  record KeyToEdit(@Nullable Integer database, Bytes key, KeyEdit edit) {}

  record KeyToRename(@Nullable Integer database, Bytes key, Bytes newKey) {}

  record KeyToExpire(@Nullable Integer database, Bytes key, @Nullable Long ttlMillis) {}

  record KeyToDelete(@Nullable Integer database, Bytes key) {}

  private KeyChanges() {}

  static Nothing create(Call call, KeyToCreate wanted) {
    Bytes key = wanted.key();
    var writes = new ArrayList<List<?>>();
    writes.add(wanted.item().command(key));
    if (wanted.ttlMillis() != null) {
      writes.add(List.of("PEXPIRE", key, checked(wanted.ttlMillis())));
    }
    Commands commands = call.data(wanted.database());
    Runnable check =
        () -> {
          if (exists(commands, key)) {
            throw nameTaken();
          }
        };
    Transaction.run(commands, key, check, writes);
    return new Nothing();
  }

  static Nothing edit(Call call, KeyToEdit wanted) {
    wanted.edit().apply(call.data(wanted.database()), wanted.key());
    return new Nothing();
  }

  static Nothing rename(Call call, KeyToRename wanted) {
    if (call.data(wanted.database()).run("RENAMENX", wanted.key(), wanted.newKey()).number() == 0) {
      throw nameTaken();
    }
    return new Nothing();
  }

  static Nothing expire(Call call, KeyToExpire wanted) {
    Commands commands = call.data(wanted.database());
    Bytes key = wanted.key();
    boolean isThere =
        wanted.ttlMillis() == null
            ? commands.run("PERSIST", key).number() == 1 || exists(commands, key)
            : commands.run("PEXPIRE", key, checked(wanted.ttlMillis())).number() == 1;
    if (!isThere) {
      throw KeyType.noSuchKey();
    }
    return new Nothing();
  }

  static Nothing delete(Call call, KeyToDelete wanted) {
    if (call.data(wanted.database()).run("UNLINK", wanted.key()).number() == 0) {
      throw KeyType.noSuchKey();
    }
    return new Nothing();
  }

  /// A TTL of zero or less would delete the key.
  private static long checked(long ttlMillis) {
    if (ttlMillis < 1 || ttlMillis > MAX_TTL_MILLIS) {
      throw ApiError.badRequest("A TTL is from 1 millisecond to 100 years");
    }
    return ttlMillis;
  }

  private static boolean exists(Commands commands, Bytes key) {
    return commands.run("EXISTS", key).number() == 1;
  }

  private static ApiError nameTaken() {
    return ApiError.conflict("There is a key of that name already");
  }
}
