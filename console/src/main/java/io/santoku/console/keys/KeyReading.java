package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Opens a key.
final class KeyReading {
  private static final int PAGE_SIZE = 100;
  private static final int SHRINK_FACTOR = 10;

  record KeyToRead(
      @Nullable Integer database, Bytes key, @Nullable String cursor, @Nullable Bytes pattern) {}

  /// @param length in bytes for a string, and else in items
  /// @param value null if the page's first item is more than the console takes
  record KeyContent(KeySummary summary, long length, @Nullable KeyValue value) {}

  private KeyReading() {}

  static KeyContent read(Call call, KeyToRead wanted) {
    Bytes key = wanted.key();
    Commands commands = call.data(wanted.database());
    KeySummary summary =
        KeySummary.ofAll(commands, List.of(key)).stream().findAny().orElseThrow(KeyType::noSuchKey);
    long length = commands.run(summary.type().lengthCommand, key).number();
    // No command tells how long a page would be, so one that overflows is asked for in less.
    for (int pageSize = PAGE_SIZE; pageSize > 0; pageSize /= SHRINK_FACTOR) {
      try {
        var reader = new ValueReader(commands, key, wanted.cursor(), wanted.pattern(), pageSize);
        return new KeyContent(summary, length, reader.read(summary.type(), length));
      } catch (ApiError refusal) {
        if (!refusal.isTooLarge()) {
          throw refusal;
        }
        commands = call.data(wanted.database());
      }
    }
    return new KeyContent(summary, length, null);
  }
}
