package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;

/// The settings in which one numbered database may differ from the others.
public final class DatabaseSettings {
  public static final Setting<SortedMap<Integer, Long>> DB_MAXMEMORY =
      declare("db-maxmemory", new PerDatabaseType<>(memory(0)), "")
          .applied(
              "Most memory for one database, within maxmemory. Lines add up, and the value"
                  + " default takes one back. Santoku's own");

  public static final Setting<SortedMap<Integer, String>> DB_MAXMEMORY_POLICY =
      declare("db-maxmemory-policy", new PerDatabaseType<>(WordTypes.evictionPolicy()), "")
          .applied(
              "One database's own maxmemory-policy. Lines add up, and the value default"
                  + " takes one back. Santoku's own");

  public static final Setting<SortedMap<Integer, Boolean>> DB_DURABLE =
      declare("db-durable", new PerDatabaseType<>(WordTypes.yesOrNo()), "")
          .startupOnly()
          .applied(
              "With no, the log and snapshots leave that database out. Lines add up."
                  + " Santoku's own");

  static final List<Setting<?>> ALL = List.of(DB_MAXMEMORY, DB_MAXMEMORY_POLICY, DB_DURABLE);

  private DatabaseSettings() {}

  public static Set<Integer> nonDurable(Settings settings) {
    return settings.get(DB_DURABLE).entrySet().stream()
        .filter(pair -> !pair.getValue())
        .map(Map.Entry::getKey)
        .collect(Collectors.toUnmodifiableSet());
  }

  /// Throws if a setting names a database beyond `databases`.
  static void check(Setting<?> setting, Values values) throws BadValueException {
    int count = values.get(SettingCatalog.DATABASES);
    if (values.get(setting) instanceof SortedMap<?, ?> pairs
        && !pairs.isEmpty()
        && pairs.lastKey() instanceof Integer highest
        && highest >= count) {
      throw new BadValueException(
          "there is no database " + highest + ", as 'databases' is " + count);
    }
  }
}
