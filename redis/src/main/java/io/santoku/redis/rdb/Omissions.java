package io.santoku.redis.rdb;

import io.santoku.engine.memory.Slice;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// What has been left out of an RDB file because it cannot hold it.
final class Omissions {
  enum Kind {
    SPACES("the tuples of spaces and SQL tables", "space"),
    FLAGS("Memcached's flags", "key"),
    LIBRARIES("function libraries, which need version 10", "library"),
    STREAMS("streams, which need version 9", "key"),
    STREAM_COUNTERS("the counters behind a consumer group's lag, which need version 10", "key"),
    ACTIVE_TIMES("when consumers were last active, which needs version 11", "key"),
    FIELD_DEADLINES("the deadlines of hash fields, which need version 12 or 80", "key");

    private final String what;
    private final String unit;

    Kind(String what, String unit) {
      this.what = what;
      this.unit = unit;
    }
  }

  private static final int MAX_EXAMPLE_BYTES = 60;

  private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
  private final Map<Kind, String> examples = new EnumMap<>(Kind.class);

  void add(Kind kind, long count) {
    if (count > 0) {
      counts.merge(kind, count, Long::sum);
    }
  }

  void add(Kind kind, int database, Slice key) {
    add(kind, 1);
    examples.computeIfAbsent(
        kind, _ -> ", such as '" + printable(key) + "' in database " + database);
  }

  /// One phrase for each kind.
  List<String> describe() {
    var phrases = new ArrayList<String>();
    counts.forEach((kind, count) -> {
      String units = count == 1 ? kind.unit : kind.unit.replaceFirst("(?<=r)y$", "ie") + "s";
      phrases.add(kind.what + " (" + count + " " + units + examples.getOrDefault(kind, "") + ")");
    });
    return phrases;
  }

  private static String printable(Slice key) {
    var start = new Slice().wrap(key.address(), Math.min(key.length(), MAX_EXAMPLE_BYTES));
    return start.toString().replaceAll("[^ -~]", "?");
  }
}
