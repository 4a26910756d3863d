package io.santoku.wire.differential;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The tokens that one server has issued. Two servers agree if the same places in their replies
/// hold the same token, whatever its number.
final class CasTokens {
  /// Higher than any that is issued.
  private static final long UNKNOWN = Long.MAX_VALUE;

  private final Map<Long, Integer> ranks = new HashMap<>();
  private final Map<String, List<Long>> byKey = new HashMap<>();

  /// Its place in the order of first appearance. Zero is no token, and stays zero.
  int rank(long token) {
    return token == 0 ? 0 : ranks.computeIfAbsent(token, _ -> ranks.size() + 1);
  }

  void remember(String key, long token) {
    byKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(token);
  }

  /// The one that was read with this key `age` reads before the last.
  long of(String key, int age) {
    List<Long> tokens = byKey.getOrDefault(key, List.of());
    return age < tokens.size() ? tokens.reversed().get(age) : UNKNOWN;
  }
}
