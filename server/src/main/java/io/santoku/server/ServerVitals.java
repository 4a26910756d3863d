package io.santoku.server;

import io.santoku.console.host.Latencies;
import io.santoku.console.host.Vitals;
import io.santoku.engine.DatabaseSummary;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.stats.ProcessUsage;
import io.santoku.network.Network;
import io.santoku.network.NetworkCounter;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.stats.CommandTally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/// What monitoring reads of a server.
final class ServerVitals implements Vitals {
  private final ServerParts server;
  private final ServerState state;
  private final @Nullable MemberVitals member;

  ServerVitals(ServerParts server) {
    this.server = server;
    this.state = server.redis().state();
    SetService set = server.set();
    this.member = set == null ? null : new MemberVitals(set, server.cluster());
  }

  @Override
  public Readiness readiness() {
    Readiness role = member == null ? new Readiness(true, "single server") : member.readiness();
    if (!role.isReady()) {
      return role;
    } else if (state.store().isLoading()) {
      return new Readiness(false, "the data is loading");
    } else if (server.awaitsApplication().getAsBoolean()) {
      return new Readiness(false, "the application is starting");
    }
    // To take a single server out of service for its disk would only stop its reads too.
    return state.store().diskFailure() == null
        ? role
        : new Readiness(true, "the disk refuses writes");
  }

  @Override
  public Run run() {
    return new Run(
        state.runId(),
        (System.nanoTime() - state.startedNanos()) / 1_000_000,
        ProcessUsage.read()
            .map(used -> new Usage(used.residentBytes(), used.userSeconds() + used.systemSeconds()))
            .orElse(null));
  }

  @Override
  public Traffic traffic() {
    Network network = server.network();
    Counters<NetworkCounter> counters = network.counters();
    return new Traffic(
        state.statistics().grandTotal(false).calls(),
        counters.total(NetworkCounter.MEMCACHED_REQUESTS),
        counters.total(NetworkCounter.TARANTOOL_REQUESTS),
        counters.total(NetworkCounter.BYTES_RECEIVED),
        counters.total(NetworkCounter.BYTES_SENT),
        network.clientCount(),
        network.limits().maxClients(),
        counters.total(NetworkCounter.CONNECTIONS_ACCEPTED),
        counters.total(NetworkCounter.CONNECTIONS_REFUSED),
        counters.total(NetworkCounter.FAILED_LOGINS));
  }

  @Override
  public List<CommandUse> commands() {
    var used = new ArrayList<CommandUse>();
    for (KnownCommand known : state.commands().byId()) {
      CommandTally tally = state.statistics().total(known.id(), false);
      if (tally.calls() + tally.rejected() + tally.failed() > 0) {
        String name = known.command().name();
        used.add(
            new CommandUse(name, tally.calls(), tally.nanos(), tally.rejected(), tally.failed()));
      }
    }
    return used;
  }

  @Override
  public Latencies latencies() {
    var latencies = new Latencies();
    Histogram histogram = state.statistics().grandTotal(true).histogram();
    if (histogram != null) {
      for (HistogramIterationValue each : histogram.recordedValues()) {
        latencies.add(
            histogram.medianEquivalentValue(each.getValueIteratedTo()),
            each.getCountAtValueIteratedTo());
      }
    }
    return latencies;
  }

  @Override
  public Data data() {
    return new Data(
        stores().mapToLong(Store::usedBytes).sum(),
        state.store().memoryPolicy().maxBytes(),
        count(StoreCounter.HITS),
        count(StoreCounter.MISSES),
        count(StoreCounter.EVICTED_KEYS),
        count(StoreCounter.EXPIRED_KEYS),
        IntStream.range(0, state.store().databaseCount())
            .mapToObj(this::database)
            .filter(each -> each.number() == 0 || each.keys() > 0 || each.maxBytes() > 0)
            .toList());
  }

  @Override
  public Storage storage() {
    DurabilityStatus status = server.persistence().status();
    return new Storage(
        status.logged(),
        state.store().diskFailure() != null || (member != null && member.hasFailed()),
        status.logBytes(),
        status.snapshotsTaken(),
        status.snapshotBytes(),
        status.lastSnapshotMillis(),
        status.changesSinceSnapshot(),
        status.runningMillis() >= 0,
        status.snapshotFailure() != null);
  }

  @Override
  public @Nullable Replication replication() {
    return member == null ? null : member.replication();
  }

  @Override
  public @Nullable Sharding sharding() {
    return member == null ? null : member.sharding();
  }

  /// Over a cluster's nodes, these add up to each key once.
  private Database database(int number) {
    List<DatabaseSummary> parts =
        stores()
            .filter(store -> !state.isInCluster() || store.role() == Role.PRIMARY)
            .map(store -> store.summary(number))
            .toList();
    return new Database(
        number,
        sum(parts, DatabaseSummary::keys),
        sum(parts, DatabaseSummary::keysWithDeadline),
        sum(parts, DatabaseSummary::usedBytes),
        state.store().memoryPolicy().ownMaxBytesOf(number));
  }

  private long count(StoreCounter counter) {
    return stores().mapToLong(store -> store.counters().total(counter)).sum();
  }

  private Stream<Store> stores() {
    return state.everyStore().get().map(ServerState::store);
  }

  private static long sum(List<DatabaseSummary> parts, ToLongFunction<DatabaseSummary> figure) {
    return parts.stream().mapToLong(figure).sum();
  }
}
