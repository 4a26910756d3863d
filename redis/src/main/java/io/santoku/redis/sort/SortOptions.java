package io.santoku.redis.sort;

import io.santoku.engine.shard.Slots;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.stream.IntStream;

/// What a `SORT` asks for. Patterns and keys are given by their indexes among the arguments.
final class SortOptions {
  /// The index of an option that was not given.
  static final int ABSENT = 0;

  private static final int FIRST_OPTION = 2;

  boolean descending;
  boolean alphabetic;

  /// Some `BY` pattern names no key, as `nosort` does not.
  boolean keepsOrder;

  int weightPattern = ABSENT;
  int destination = ABSENT;
  final int[] resultPatterns;

  private long offset;
  private long count = -1;

  SortOptions(Request arguments, boolean mayStore, boolean mayReadAnyKey, boolean isInCluster) {
    IntStream.Builder gets = IntStream.builder();
    for (int i = FIRST_OPTION; i < arguments.count(); i = optionAfter(arguments, i)) {
      if (arguments.is(i, "asc") || arguments.is(i, "desc")) {
        descending = arguments.is(i, "desc");
      } else if (arguments.is(i, "alpha")) {
        alphabetic = true;
      } else if (arguments.is(i, "limit") && i + 2 < arguments.count()) {
        offset = arguments.integer(i + 1);
        count = arguments.integer(i + 2);
      } else if (arguments.isFollowed(i, "by")) {
        weightPattern = i + 1;
        boolean namesKeys = PatternReader.namesKeys(arguments.slice(i + 1));
        checkSlot(!isInCluster || !namesKeys || staysInSlot(arguments, i + 1), "BY");
        checkPermission(mayReadAnyKey || !namesKeys, "BY");
        keepsOrder |= !namesKeys;
      } else if (arguments.isFollowed(i, "get")) {
        checkSlot(!isInCluster || arguments.is(i + 1, "#") || staysInSlot(arguments, i + 1), "GET");
        checkPermission(mayReadAnyKey, "GET");
        gets.add(i + 1);
      } else if (mayStore && arguments.isFollowed(i, "store")) {
        destination = i + 1;
      } else {
        throw ErrorReply.syntax();
      }
    }
    resultPatterns = gets.build().toArray();
  }

  /// Whether a request, which may be malformed, reaches keys through a pattern.
  static boolean looksUpKeys(Request request) {
    for (int i = FIRST_OPTION; i < request.count(); i = optionAfter(request, i)) {
      if (isPatternOption(request, i) && PatternReader.namesKeys(request.slice(i + 1))) {
        return true;
      }
    }
    return false;
  }

  /// The [#destination] of a request that may be malformed.
  static int findDestination(Request request) {
    int found = ABSENT;
    for (int i = FIRST_OPTION; i < request.count(); i = optionAfter(request, i)) {
      if (request.isFollowed(i, "store")) {
        found = i + 1;
      }
    }
    return found;
  }

  boolean stores() {
    return destination != ABSENT;
  }

  /// How many of a collection's elements `LIMIT` passes over.
  long skipped(long size) {
    return Math.clamp(offset, 0, size);
  }

  /// How many it takes after those.
  long taken(long size) {
    long rest = size - skipped(size);
    return count < 0 ? rest : Math.min(count, rest);
  }

  /// Whether every key that a pattern could name has the slot of the key that is sorted.
  private static boolean staysInSlot(Request arguments, int patternIndex) {
    String pattern = arguments.text(patternIndex);
    int open = pattern.indexOf('{');
    int close = open < 0 ? -1 : pattern.indexOf('}', open);
    String hashed = close > open + 1 ? pattern.substring(0, close) : pattern;
    return hashed.chars().noneMatch(character -> "*?[\\".indexOf(character) >= 0)
        && Slots.of(arguments.bytes(patternIndex)) == Slots.of(arguments.bytes(1));
  }

  private static void checkSlot(boolean isAllowed, String option) {
    if (!isAllowed) {
      throw new ErrorReply(
          "ERR "
              + option
              + " option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.");
    }
  }

  private static void checkPermission(boolean isAllowed, String option) {
    if (!isAllowed) {
      throw new ErrorReply(
          "ERR " + option + " option of SORT denied due to insufficient ACL permissions.");
    }
  }

  /// Parsing and locking both step by this, so they agree on which words are options.
  private static int optionAfter(Request request, int index) {
    if (request.is(index, "limit")) {
      return index + 3;
    }
    return index + (isPatternOption(request, index) || request.is(index, "store") ? 2 : 1);
  }

  private static boolean isPatternOption(Request request, int index) {
    return request.isFollowed(index, "by") || request.isFollowed(index, "get");
  }
}
