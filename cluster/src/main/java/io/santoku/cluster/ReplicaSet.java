package io.santoku.cluster;

import io.santoku.cluster.member.Changes;
import io.santoku.cluster.member.FormerData;
import io.santoku.cluster.member.Handover;
import io.santoku.cluster.member.Holders;
import io.santoku.cluster.member.MemberOptions;
import io.santoku.cluster.member.Membership;
import io.santoku.cluster.replica.Clients;
import io.santoku.cluster.replica.Replica;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.engine.Role;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Keeps a store as one member of a replica set: a [Replica], its [transport][NodeTransport] to the
/// other nodes, and its [Membership].
public final class ReplicaSet extends RaftPersistence {
  private static final Duration PARTING_PATIENCE = Duration.ofSeconds(1);

  private final NodeTransport transport;
  private final FormerData former;
  private final Membership membership;
  private final Changes changes;
  private final Holders holders;
  private final Handover handover;
  private volatile DurabilityPolicy policy;
  private volatile Supplier<List<RaftPersistence>> shards = List::of;

  /// It owns the transport, which has not been started, and locks its part of `home`.
  public ReplicaSet(
      Replica replica,
      NodeTransport transport,
      MemberOptions options,
      Path home,
      FormerData former,
      DurabilityPolicy policy)
      throws IOException {
    super(replica);
    this.transport = transport;
    this.former = former;
    this.policy = alwaysSynced(policy);
    try {
      this.membership = new Membership(options, replica, transport, home);
    } catch (IOException locked) {
      replica.close();
      transport.close();
      throw locked;
    }
    this.changes = new Changes(membership, transport);
    this.holders = new Holders(replica, membership);
    this.handover = new Handover(replica, membership, options.electionTimeout());
    membership.addObserver(() -> snapshots().check(policy()));
    replica.store().setLoading(true);
  }

  public NodeTransport transport() {
    return transport;
  }

  /// It knows the members, where their clients reach them, and which are alive.
  public Membership membership() {
    return membership;
  }

  public Changes changes() {
    return changes;
  }

  public Holders holders() {
    return holders;
  }

  public Handover handover() {
    return handover;
  }

  /// Says which connections the data is served on.
  public void serveThrough(Network network, Predicate<Connection> servesData) {
    replica()
        .setClients(
            new Clients() {
              @Override
              public void disconnect() {
                network.disconnect(servesData);
              }

              @Override
              public void catchUp() {
                network.catchUp();
              }
            });
  }

  /// In a cluster: has its snapshots and figures take in the node's copies of shards.
  public void cover(Supplier<List<RaftPersistence>> shards) {
    this.shards = shards;
  }

  /// Before a clean shutdown, and while the network still runs: has another node lead, if one can.
  public void stepAside() {
    if (store().role() == Role.PRIMARY && !Handover.candidates(membership.view()).isEmpty()) {
      handover.close();
      handover.begin(null, PARTING_PATIENCE);
      handover.await();
    }
  }

  /// It does not wait for other nodes. Until this one has a set, its store says why it is not
  /// served.
  @Override
  public void recover(boolean force) throws IOException {
    transport.start();
    membership.start(former);
    store().finishRecovery();
  }

  @Override
  public DurabilityPolicy policy() {
    return policy;
  }

  @Override
  public void setPolicy(DurabilityPolicy changed) {
    policy = alwaysSynced(changed);
  }

  @Override
  public CompletableFuture<Void> snapshot() {
    return CompletableFuture.allOf(
        Stream.concat(Stream.of(super.snapshot()), shards.get().stream().map(Persistence::snapshot))
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public DurabilityStatus status() {
    return shards.get().stream()
        .map(Persistence::status)
        .reduce(super.status(), DurabilityStatus::plus);
  }

  /// Whatever the mode, the log is all that is needed.
  @Override
  public void close(ShutdownMode mode) throws IOException {
    try (var _ = membership.directoryLock();
        transport;
        var _ = replica();
        membership;
        changes;
        handover) {
      snapshots().close();
    }
  }

  private static DurabilityPolicy alwaysSynced(DurabilityPolicy asked) {
    return new DurabilityPolicy(
        true, SyncMode.ALWAYS, List.of(), asked.logGrowthPercent(), asked.minLogBytes(), 1, false);
  }
}
