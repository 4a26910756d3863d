package io.santoku.engine.space;

import io.santoku.engine.Databases;
import io.santoku.engine.KeyRule;
import java.util.ArrayList;

/// Makes rows of the keys that were there before their table, a few at a time.
final class PrefixScan {
  private static final int KEYS_PER_STEP = 128;

  private final PrefixTable table;
  private long cursor;
  private boolean isComplete;
  private long keysSeen;
  private long keysUnderPrefix;

  /// The table must note its misfits.
  PrefixScan(PrefixTable table) {
    this.table = table;
  }

  /// For a dynamic transaction. Returns whether there is more to do.
  boolean step(Spaces spaces) {
    var databases = new Databases(spaces.transaction);
    for (long enough = keysSeen + KEYS_PER_STEP; keysSeen < enough && !isComplete; ) {
      var found = new ArrayList<byte[]>();
      long next =
          databases.scan(
              table.prefix().database(),
              cursor,
              KEYS_PER_STEP,
              (key, _) -> {
                keysSeen++;
                if (table.prefix().starts(key)) {
                  found.add(KeyRule.nameOf(key));
                }
              });
      spaces.transaction.atomically(() -> found.forEach(key -> table.takeIn(spaces, key)));
      keysUnderPrefix += found.size();
      cursor = next;
      isComplete = next == 0;
    }
    return !isComplete;
  }

  boolean isComplete() {
    return isComplete;
  }

  long keysSeen() {
    return keysSeen;
  }

  long keysUnderPrefix() {
    return keysUnderPrefix;
  }
}
