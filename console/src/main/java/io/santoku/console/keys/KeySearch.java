package io.santoku.console.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Replies;
import io.santoku.network.text.Glob;
import io.santoku.network.user.Selector;
import io.santoku.network.user.User;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Finds keys by pattern and type, a bounded stretch at a time.
final class KeySearch {
  private static final int PAGE_SIZE = 100;
  private static final String WILDCARDS = "*?[\\";

  record KeyQuery(
      @Nullable Integer database,
      @Nullable Bytes pattern,
      @Nullable KeyType type,
      @Nullable String cursor) {}

  /// @param named the key whose name is the pattern itself, on the first page
  /// @param next the cursor for the rest, or null at the end
  /// @param totalKeys in the database, or null if the user may not ask
  record KeysFound(
      List<KeySummary> keys,
      @Nullable KeySummary named,
      @Nullable String next,
      int examinedKeys,
      @Nullable Long totalKeys) {}

  private KeySearch() {}

  static KeysFound find(Call call, KeyQuery query) {
    Commands commands = call.data(query.database());
    Predicate<Bytes> isReadable = readableBy(call.user());
    Bytes pattern = query.pattern();
    KeySummary named = null;
    if (pattern != null && query.cursor() == null) {
      if (!hasWildcards(pattern)) {
        named = lookUp(commands, pattern, query.type());
        return new KeysFound(named == null ? List.of() : List.of(named), named, null, 1, null);
      } else if (isReadable.test(pattern)) {
        named = lookUp(commands, pattern, query.type());
      }
    }
    List<?> options = query.type() == null ? List.of() : List.of("TYPE", query.type().word());
    Sweep.Scan scan = Sweep.Scan.matching(pattern, List.of("SCAN"), options);
    Sweep sweep = Sweep.run(commands, scan, query.cursor(), PAGE_SIZE, isReadable);
    return new KeysFound(
        KeySummary.ofAll(commands, sweep.names()),
        named,
        sweep.next(),
        sweep.examined(),
        Replies.amount(commands.attempt("DBSIZE")));
  }

  private static @Nullable KeySummary lookUp(Commands commands, Bytes key, @Nullable KeyType type) {
    return KeySummary.ofAll(commands, List.of(key)).stream()
        .filter(found -> type == null || found.type() == type)
        .findAny()
        .orElse(null);
  }

  private static boolean hasWildcards(Bytes pattern) {
    return new String(pattern.content(), ISO_8859_1)
        .chars()
        .anyMatch(each -> WILDCARDS.indexOf(each) >= 0);
  }

  /// `SCAN` names every key, and asking about the forbidden ones would flood `ACL LOG`. This only
  /// tidies the list: the server still checks each command.
  private static Predicate<Bytes> readableBy(User user) {
    List<Selector> selectors = user.profile().selectors();
    if (selectors.stream().anyMatch(Selector::allKeys)) {
      return _ -> true;
    }
    List<Glob> globs =
        selectors.stream()
            .flatMap(selector -> selector.keys().stream())
            .filter(Selector.KeyPattern::mayRead)
            .map(pattern -> Glob.of(pattern.glob().getBytes(ISO_8859_1)))
            .toList();
    return key ->
        globs.stream().anyMatch(glob -> glob.matches(key.content(), key.content().length));
  }
}
