package io.santoku.cluster;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.log.SharedLog;
import org.jspecify.annotations.Nullable;
import io.santoku.cluster.member.MemberOptions;
import io.santoku.cluster.member.Report;
import io.santoku.cluster.member.View;
import io.santoku.cluster.replica.Replica;
import io.santoku.cluster.replica.SharedClients;
import io.santoku.engine.Engine;
import io.santoku.engine.Role;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.shard.Shard;
import io.santoku.network.Network;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.ClusterNode;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/// A node's part in a cluster: its copies of shards, beside its membership of the placement group.
public final class ShardedCluster implements Cluster, AutoCloseable {
  /// The server, as the cluster sees it.
  public interface Host {
    /// Called once for a shard, before its store has data or can be served. The store lasts as long
    /// as the server, and is only emptied if the node gives the shard up. It may block.
    void opened(Persistence shard);
  }

  private final ReplicaSet home;
  private final Engine engine;
  private final Network network;
  private final MemberOptions options;
  private final Path directory;
  private final int shardCount;
  private final List<ShardReplica> shards = new CopyOnWriteArrayList<>();
  private volatile Topology topology;
  private volatile @Nullable SharedLog sharedLog;

  public ShardedCluster(
      ReplicaSet home,
      Engine engine,
      Network network,
      MemberOptions options,
      Path directory,
      int shardCount) {
    this.home = home;
    this.engine = engine;
    this.network = network;
    this.options = options;
    this.directory = directory;
    this.shardCount = shardCount == 0 ? 16 : shardCount;
    this.topology = survey();
  }

  /// Once the placement group has been loaded.
  public void start(Host host) throws IOException {
    SharedLog log = SharedLog.open(directory);
    sharedLog = log;
    for (int number = 0; number < shardCount; number++) {
      var replica =
          new Replica(engine, new Shard(number, shardCount), directory.resolve("" + number));
      var shard = new ShardReplica(replica, home);
      network.add(replica.store());
      replica.setClients(new SharedClients(network, replica.store()));
      host.opened(shard);
      shards.add(shard);
      Files.createDirectories(directory.resolve("" + number));
      NodeOptions raft = home.transport().newShardOptions(options.electionTimeout());
      raft.setServiceFactory(log.storage());
      raft.setInitialConf(new Configuration(options.founders()));
      replica.start("shard-" + number, options.self(), raft);
    }
    home.membership().addObserver(() -> topology = survey());
  }

  @Override
  public Topology topology() {
    return topology;
  }

  @Override
  public Standing standing(int shard) {
    if (shard >= shards.size()) {
      return Standing.ABSENT;
    }
    Replica replica = shard == Shard.HOME ? home.replica() : shards.get(shard).replica;
    return replica.store().role() == Role.PRIMARY ? Standing.LEADS : Standing.FOLLOWS;
  }

  @Override
  public Steering steering() {
    throw new UnsupportedOperationException("this cluster cannot be steered yet");
  }

  /// Once nobody uses the stores, and before the placement group closes.
  @Override
  public void close() {
    shards.forEach(shard -> shard.close(ShutdownMode.SAVE_CACHE));
    SharedLog log = sharedLog;
    if (log != null) {
      log.close();
    }
  }

  private Topology survey() {
    View view = home.membership().view();
    var nodes = new LinkedHashMap<PeerId, ClusterNode>();
    nodes.put(options.self(), describe(view.self()));
    view.others().stream()
        .map(View.Member::report)
        .filter(Objects::nonNull)
        .forEach(report -> nodes.put(report.id(), describe(report)));
    Function<Replica, Topology.Copies> copies =
        replica -> {
          ClusterNode leader =
              replica.node() == null ? null : nodes.get(replica.node().getLeaderId());
          return new Topology.Copies(
              leader, 0, nodes.values().stream().filter(node -> !node.equals(leader)).toList());
        };
    return new Topology(
        0,
        describe(view.self()),
        List.copyOf(nodes.values()),
        copies.apply(home.replica()),
        shards.stream().map(shard -> copies.apply(shard.replica)).toList());
  }

  private static ClusterNode describe(Report report) {
    String name = report.id().toString();
    return new ClusterNode(
        "%040x".formatted(name.hashCode()),
        name,
        "",
        report.addresses().host(),
        report.addresses().redisPort(),
        0,
        true);
  }
}
