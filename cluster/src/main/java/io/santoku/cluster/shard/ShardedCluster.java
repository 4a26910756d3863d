package io.santoku.cluster.shard;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.cluster.RaftPersistence;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.copy.CopyFiles;
import io.santoku.cluster.copy.Followers;
import io.santoku.cluster.copy.Lags;
import io.santoku.cluster.copy.LocalCopies;
import io.santoku.cluster.copy.Orders;
import io.santoku.cluster.copy.ShardReplica;
import io.santoku.cluster.copy.Successions;
import io.santoku.cluster.gossip.Beat;
import io.santoku.cluster.gossip.Gossip;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.gossip.Ticker;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.replica.Leadership;
import io.santoku.cluster.replica.Replica;
import io.santoku.cluster.replica.SharedClients;
import io.santoku.cluster.steer.Driver;
import io.santoku.engine.Engine;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.shard.Shard;
import io.santoku.network.Network;
import io.santoku.network.routing.Cluster;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Steering;
import io.santoku.network.routing.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A node's part in a cluster: its copies of shards, beside its membership of the home.
///
/// It has three threads. One keeps in touch with other nodes and must never wait, one loads and
/// deletes copies, and the [Driver]'s steers while this node leads the home.
public final class ShardedCluster implements Cluster, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(ShardedCluster.class.getName());

  /// The server, as the cluster sees it.
  public interface Host {
    /// Called once for a shard, before its store has data or can be served. The store lasts as long
    /// as the server, and is only emptied if the node gives the shard up. It may block.
    void opened(Persistence shard);
  }

  private final ReplicaSet home;
  private final ClusterOptions options;
  private final Knowledge knowledge = new Knowledge();
  private final Ticker contact = new Ticker("santoku-gossip", Gossip.PERIOD, this::keepInTouch);
  private final Ticker upkeep = new Ticker("santoku-shards", Gossip.PERIOD, this::tendCopies);
  private final CopyFiles files;
  private final Questions questions;
  private final LocalCopies copies;
  private final Successions successions;
  private final Orders orders;
  private final Gossip gossip;
  private final Outlook outlook;
  private final Driver driver;
  private final Steering steering;
  private volatile @Nullable Host host;
  private volatile boolean isHomeCurrent;

  // For the upkeep's thread.
  private CompletableFuture<Boolean> homeCheck = CompletableFuture.completedFuture(false);
  private boolean hasComparedShardCount;

  public ShardedCluster(ReplicaSet home, Engine engine, Network network, ClusterOptions options)
      throws IOException {
    this.home = home;
    this.options = options;
    files = new CopyFiles(options.directory());
    questions = new Questions(home.transport(), options.member().self());
    copies =
        new LocalCopies(
            questions.self(),
            home,
            files,
            options.member().electionTimeout(),
            new Opener(engine, network));
    successions =
        new Successions(
            copies, new Followers(questions, copies), knowledge, options.shardElectionTimeout());
    orders = new Orders(questions, copies, successions);
    gossip = new Gossip(questions, home.membership(), knowledge, contact::wake);
    outlook = new Outlook(options, files.nodeId(), knowledge, home.replica(), copies);
    driver = new Driver(home, questions, knowledge, orders, options.silence(), options.policy());
    steering =
        new Helm(
            questions,
            home.membership(),
            knowledge,
            gossip,
            outlook,
            new Lags(questions, copies, knowledge));
  }

  /// Once the home's data is loaded, and the ports are open. It does not wait for any shard.
  public void start(Host server) throws IOException {
    host = server;
    copies.open();
    home.cover(() ->
        copies.running().stream()
            .filter(ShardReplica::isWhole)
            .map(RaftPersistence.class::cast)
            .toList());
    home.replica().addObserver(contact::wake);
    knowledge.addObserver(contact::wake);
    contact.start();
    upkeep.start();
    driver.start();
  }

  @Override
  public Topology topology() {
    return outlook.topology();
  }

  @Override
  public Standing standing(int shard) {
    return outlook.standing(shard);
  }

  @Override
  public Steering steering() {
    return steering;
  }

  /// Before a clean shutdown, and while the network still runs: has other nodes lead its shards. No
  /// shard is opened afterwards.
  public void stepAside() {
    copies.cancel();
    contact.wake();
    upkeep.close();
    successions.handOverAll();
    driver.close();
    orders.close();
  }

  /// After it has [stepped aside][#stepAside] and nobody uses the stores, and before the home
  /// closes.
  @Override
  public void close() {
    contact.close();
    copies.close();
  }

  private void keepInTouch() {
    var own = new ArrayList<Lead>();
    learnLeader(Shard.HOME, home.replica());
    for (ShardReplica shard : copies.running()) {
      learnLeader(shard.shard(), shard.replica());
      Lead lead = shard.ownLead();
      if (lead != null) {
        own.add(lead);
      }
    }
    outlook.refresh(home.membership().view().self().raft().voters(), gossip.isInTouch());
    int epoch = knowledge.placement().epoch();
    if (epoch > copies.settledEpoch() && isHomeCurrent) {
      upkeep.wake();
    }
    gossip.send(
        new Beat(
            questions.self(),
            files.nodeId(),
            files.clusterId(),
            options.profile().get(),
            epoch,
            copies.settledEpoch(),
            copies.isReady(),
            copies.runningNumbers(),
            copies.lostNumbers(),
            own));
  }

  private void learnLeader(int shard, Replica replica) {
    Leadership known = replica.leadership();
    if (known.leader() != null) {
      knowledge.learn(new Lead(shard, known.term(), Copy.nodeOf(known.leader())));
    }
  }

  private void tendCopies() {
    if (!isHomeCurrent) {
      checkHome();
      return;
    }
    Placement placement = knowledge.placement();
    compareShardCount(placement);
    int settled = copies.settledEpoch();
    try {
      copies.follow(placement);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "This node cannot take its copies: " + Failures.describe(e), e);
    } finally {
      copies.tend();
    }
    if (copies.settledEpoch() != settled) {
      contact.wake();
    }
  }

  /// No shard is served before the home has caught up, or users who are gone could reach it.
  private void checkHome() {
    if (homeCheck.isDone() && !home.store().isLoading()) {
      var check = new CompletableFuture<Boolean>();
      homeCheck = check;
      Objects.requireNonNull(home.store().journal())
          .whenCurrent(isCurrent -> {
            if (isCurrent) {
              isHomeCurrent = true;
              upkeep.wake();
            }
            check.complete(isCurrent);
          });
    }
  }

  private void compareShardCount(Placement placement) {
    if (placement.isFounded() && !hasComparedShardCount) {
      hasComparedShardCount = true;
      if (options.shardCount() != 0 && options.shardCount() != placement.shards().size()) {
        LOG.log(
            WARNING,
            "cluster-shards is %d here, but the cluster was founded with %d, which it keeps"
                .formatted(options.shardCount(), placement.shards().size()));
      }
    }
  }

  private final class Opener implements LocalCopies.Host {
    private final Engine engine;
    private final Network network;

    Opener(Engine engine, Network network) {
      this.engine = engine;
      this.network = network;
    }

    @Override
    public Replica newReplica(Shard shard, Path directory) {
      var replica = new Replica(engine, shard, directory);
      network.add(replica.store());
      replica.setClients(new SharedClients(network, replica.store()));
      replica.addObserver(contact::wake);
      return replica;
    }

    @Override
    public void opened(ShardReplica shard) {
      Objects.requireNonNull(host).opened(shard);
    }
  }
}
