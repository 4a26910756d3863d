package io.santoku.console.keys;

import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A bounded stretch of `SCAN`, `HSCAN` or `SSCAN`.
///
/// It ends with a page of names or with its budget, whichever comes first. The fewer it has found,
/// the longer its steps, so a rare pattern costs few round trips and a common one overshoots
/// little.
///
/// @param next null at the end
/// @param examined roughly, since a step may look at a few more or fewer than it is asked to
record Sweep(List<Bytes> names, @Nullable String next, int examined) {
  private static final int MAX_EXAMINED = 200_000;
  private static final int MAX_STEP = 10_000;
  private static final int MAX_FETCHED = 5000;
  private static final int MAX_OVERSHOOT = 1000;

  /// @param command the words before the cursor
  /// @param options those after it, without `COUNT`
  record Scan(List<?> command, List<?> options) {
    static Scan matching(@Nullable Bytes pattern, List<?> command, List<?> options) {
      var all = new ArrayList<Object>(options);
      if (pattern != null) {
        all.addAll(List.of("MATCH", pattern));
      }
      return new Scan(command, all);
    }

    private Answer step(Commands commands, String cursor, int count) {
      return commands.run(
          Stream.of(command, List.of(cursor, "COUNT", count), options)
              .flatMap(List::stream)
              .toArray());
    }
  }

  static Sweep run(
      Commands commands, Scan scan, @Nullable String from, int pageSize, Predicate<Bytes> keeps) {
    var names = new ArrayList<Bytes>();
    String cursor = Objects.requireNonNullElse(from, "0");
    int examined = 0;
    int fetched = 0;
    int count = pageSize;
    while (names.size() < pageSize && examined < MAX_EXAMINED && fetched < MAX_FETCHED) {
      Answer reply = scan.step(commands, cursor, count);
      List<Answer> found = reply.item(1).items();
      if (found.size() > MAX_OVERSHOOT && count > MAX_OVERSHOOT) {
        // Matches lie together, as in one shard. The next request takes smaller steps from here.
        break;
      }
      found.stream().map(Bytes::of).filter(keeps).forEach(names::add);
      examined += count;
      fetched += found.size();
      cursor = reply.item(0).text();
      if (cursor.equals("0")) {
        return new Sweep(names, null, examined);
      }
      count = Math.clamp((long) examined * pageSize / (2L * fetched + 1), 1, MAX_STEP);
    }
    return new Sweep(names, cursor, examined);
  }
}
