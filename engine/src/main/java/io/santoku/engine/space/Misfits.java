package io.santoku.engine.space;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/// The keys that do not fit a table while it is being declared. Guarded by that table's lock.
final class Misfits {
  private static final int MAX_NAMED = 5;
  private static final int MAX_NAME_BYTES = 100;

  /// Of those beyond, one that is met twice counts twice.
  private static final int MAX_REMEMBERED = 1000;

  /// By the start of the key's name, and its hash code.
  private final Map<String, String> remembered = new LinkedHashMap<>();

  private long count;

  /// A key's name, for an error.
  static String quoted(byte[] key) {
    String start = new String(key, 0, Math.min(key.length, MAX_NAME_BYTES), UTF_8);
    return "'" + start + (key.length > MAX_NAME_BYTES ? "...'" : "'");
  }

  /// It does not count if the transaction, which must be undoable, goes back.
  void add(byte[] key, BoxException reason, Transaction transaction) {
    String identity = quoted(key) + Arrays.hashCode(key);
    if (remembered.containsKey(identity)) {
      return;
    }
    if (remembered.size() < MAX_REMEMBERED) {
      remembered.put(identity, quoted(key) + " (" + reason.text() + ")");
    }
    count++;
    transaction.whenUndone(() -> {
      remembered.remove(identity);
      count--;
    });
  }

  void requireNone(Space space) {
    if (!isEmpty()) {
      throw ErrorCode.CREATE_SPACE.with(space.name(), describe());
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  String describe() {
    return (count == 1 ? "1 key does not fit: " : count + " keys do not fit: ")
        + remembered.values().stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
        + (count > MAX_NAMED ? ", and " + (count - MAX_NAMED) + " more" : "");
  }
}
