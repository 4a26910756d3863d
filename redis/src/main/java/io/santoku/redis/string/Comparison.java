package io.santoku.redis.string;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// The options that make a write depend on the string that is there.
enum Comparison {
  EQUAL("ifeq", true, false),
  DIFFERENT("ifne", false, false),
  DIGEST_EQUAL("ifdeq", true, true),
  DIGEST_DIFFERENT("ifdne", false, true);

  static final String USAGE = "IFEQ value|IFNE value|IFDEQ digest|IFDNE digest";

  private static final Comparison[] ALL = values();

  private final String option;
  private final boolean wantsMatch;
  private final boolean byDigest;

  Comparison(String option, boolean wantsMatch, boolean byDigest) {
    this.option = option;
    this.wantsMatch = wantsMatch;
    this.byDigest = byDigest;
  }

  /// The option at this argument, if it is one and its operand follows.
  static @Nullable Comparison optionAt(Request arguments, int index) {
    for (Comparison comparison : ALL) {
      if (arguments.isFollowed(index, comparison.option)) {
        return comparison;
      }
    }
    return null;
  }

  /// A missing key differs from everything. A key of another type is refused.
  boolean holds(Entry entry, Request arguments, int operandIndex) {
    if (!entry.expecting(ValueType.STRING).exists()) {
      return !wantsMatch;
    }
    boolean matches =
        byDigest
            ? Digests.matches(entry.value(), arguments, operandIndex)
            : entry.value().contentEquals(arguments.slice(operandIndex));
    return matches == wantsMatch;
  }
}
