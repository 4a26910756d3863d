package io.santoku.engine;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Slice;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A store's [KeyRule]s at one moment, of which no two overlap. Immutable.
///
/// They are replaced only under every partition's lock. So a declared transaction adds locks by the
/// rules that it finds, and may go on if it is [still under them][Enforcement#isUnder] once it has
/// begun. A key that starts with no rule's first byte costs one look in an array.
public final class KeyRules {
  private static final int EMPTY_KEY = 256;

  private final List<KeyRule> all;
  private final KeyRule[][] byFirstByte = new KeyRule[EMPTY_KEY + 1][];

  KeyRules(List<? extends KeyRule> rules) {
    this.all = List.copyOf(rules);
    Arrays.setAll(
        byFirstByte,
        first ->
            all.stream()
                .filter(rule ->
                    rule.prefix().length() == 0 || (rule.prefix().bytes()[0] & 0xFF) == first)
                .toArray(KeyRule[]::new));
  }

  /// Whether a key of this name is under a rule in any database. A queued command, or one like
  /// `MOVE`, does not tell which it will be in.
  public boolean cover(Slice key) {
    for (KeyRule rule : candidatesFor(key)) {
      if (rule.prefix().starts(key)) {
        return true;
      }
    }
    return false;
  }

  /// For a write to a key of this name, in any database.
  public void addLocks(Slice key, LockSet locks) {
    for (KeyRule rule : candidatesFor(key)) {
      if (rule.prefix().starts(key)) {
        rule.addLocks(locks);
      }
    }
  }

  /// For a write to any key.
  public void addAllLocks(LockSet locks) {
    all.forEach(rule -> rule.addLocks(locks));
  }

  @Nullable KeyRule find(int database, Slice key) {
    for (KeyRule rule : candidatesFor(key)) {
      if (rule.prefix().database() == database && rule.prefix().starts(key)) {
        return rule;
      }
    }
    return null;
  }

  List<KeyRule> in(int database) {
    return all.stream().filter(rule -> rule.prefix().database() == database).toList();
  }

  private KeyRule[] candidatesFor(Slice key) {
    return byFirstByte[key.length() == 0 ? EMPTY_KEY : key.byteAt(0) & 0xFF];
  }
}
