package io.santoku.engine;

import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A store's databases, grouped as one [MemoryPolicy] has them.
final class EvictionGroups {
  final MemoryPolicy policy;

  /// Whether the store or any database has a limit.
  final boolean hasLimits;

  /// Those that may be evicted from.
  final List<EvictionGroup> evicting;

  private final List<EvictionGroup> all = new ArrayList<>();
  private final EvictionGroup[] byIndex;

  EvictionGroups(Store store, MemoryPolicy policy, long seconds, @Nullable EvictionGroups before) {
    this.policy = policy;
    this.byIndex = new EvictionGroup[Store.indexOf(store.databaseCount())];
    var members = new ArrayList<int[]>();
    members.add(numbers(store).filter(number -> !policy.setsApart(number)).toArray());
    numbers(store).filter(policy::setsApart).forEach(number -> members.add(new int[] {number}));
    members.removeIf(numbers -> numbers.length == 0);
    for (int[] numbers : members) {
      add(
          new EvictionGroup(
              store, policy, numbers, seconds, before == null ? 0 : before.of(numbers[0]).ticks()));
    }
    add(
        new EvictionGroup(
            store,
            MemoryPolicy.UNLIMITED,
            new int[] {Store.SYSTEM_DATABASE, Store.TEMPORARY_DATABASE},
            seconds,
            0));
    this.hasLimits = policy.maxBytes() != 0 || all.stream().anyMatch(group -> group.maxBytes != 0);
    this.evicting =
        all.stream().filter(group -> group.eviction != EvictionPolicy.NOEVICTION).toList();
  }

  EvictionGroup of(int database) {
    return byIndex[Store.indexOf(database)];
  }

  void setSeconds(long seconds) {
    all.forEach(group -> group.setSeconds(seconds));
  }

  private void add(EvictionGroup group) {
    all.add(group);
    for (int number : group.databases) {
      byIndex[Store.indexOf(number)] = group;
    }
  }

  private static IntStream numbers(Store store) {
    return IntStream.range(0, store.databaseCount());
  }
}
