package io.santoku.cluster.member;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.member.Neighbours.Heard;
import io.santoku.cluster.replica.Replica;
import io.santoku.cluster.transport.NodeTransport;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Takes a node through its [Stage]s, and keeps its [View] of the set.
///
/// A thread of its own does that, so that nobody who wants the view waits for Raft's locks. A node
/// runs no Raft until it has an [Identity], which it gets by [founding][Founding] a set, or from a
/// leader that has made sure that [the set expects nothing of it][Changes].
public final class Membership implements AutoCloseable {
  static final String ENROL = "member.enrol";

  private static final System.Logger LOG = System.getLogger(Membership.class.getName());
  private static final long POLL_MILLIS = 100;

  /// A member that is being promoted is not listed for a moment.
  private static final long UNLISTED_NANOS = 1_000_000_000;

  private final MemberOptions options;
  private final Replica replica;
  private final NodeTransport transport;
  private final MemberFiles files;
  private final SetKind kind;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("santoku-members").factory());
  private final Neighbours neighbours;
  private final Founding founding;
  private final JoinRequests joinRequests;
  private final ElectionNudge nudge;
  private final Terms terms = new Terms();
  private final List<Runnable> observers = new CopyOnWriteArrayList<>();
  private volatile Stage stage = Stage.LOADING;
  private volatile @Nullable Identity identity;
  private volatile @Nullable NodeImpl node;
  private volatile View view;
  private volatile @Nullable PeerId likelyLeader;
  private volatile boolean isInTouch;

  // For the thread alone.
  private boolean hasFailed;
  private long enrolledNanos = System.nanoTime();
  private long listedNanos = enrolledNanos;
  private long catchUpIndex = -1;

  /// It locks its part of the server's directory.
  public Membership(MemberOptions options, Replica replica, NodeTransport transport, Path home)
      throws IOException {
    this.options = options;
    this.replica = replica;
    this.transport = transport;
    this.files = new MemberFiles(home);
    this.kind = replica.store().shard() == null ? SetKind.REPLICA_SET : SetKind.HOME;
    this.neighbours = new Neighbours(transport, thread, this::refresh);
    this.founding = new Founding(options.founders());
    this.joinRequests = new JoinRequests(options, kind, transport, thread);
    this.nudge = new ElectionNudge(options.electionTimeout());
    this.view = new View(report(), List.of());
    transport.handle(Neighbours.REPORT, request -> onThread(() -> answer(request)));
    transport.handle(ENROL, request -> onThread(() -> enrol(new Fields(request).text())));
    replica.addObserver(() -> pollAfter(0));
  }

  /// Returns when a member has loaded its data, and at once for a node that has yet to find its
  /// set.
  public void start(FormerData former) throws IOException {
    Identity known = files.readIdentity(options.self());
    if (known == null) {
      former.lend(this::seed);
    } else {
      kind.require(known.set(), "This directory belongs to");
    }
    if (stage == Stage.HAS_DATA) {
      known =
          files.createIdentity(kind.prefix + UUID.randomUUID(), options.self(), List.of(), false);
      LOG.log(INFO, "Founding a replica set with this server's data");
    }
    if (known == null) {
      stage = Stage.EMPTY;
    } else {
      startRaft(known);
    }
    refreshed().join();
    var _ =
        thread.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  public View view() {
    return view;
  }

  /// It is run whenever the view is made anew, some tens of times a second, and must not wait.
  public void addObserver(Runnable observer) {
    observers.add(observer);
  }

  /// The latest that it has heard of, even if Raft has lost touch with this node.
  public @Nullable PeerId likelyLeader() {
    return likelyLeader;
  }

  /// In a cluster: whether the leader has lately answered this node, and lists it. A node without a
  /// vote then asks nobody for reports, and none is ever asked for its own.
  public void setInTouch(boolean isInTouch) {
    this.isInTouch = isInTouch;
  }

  /// Null until Raft runs.
  public @Nullable NodeImpl node() {
    return node;
  }

  /// To be closed once Raft has stopped.
  public Closeable directoryLock() {
    return files;
  }

  @Override
  public void close() {
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    thread.close();
  }

  /// Asks the others now. It completes when the view shows this node as it is.
  CompletableFuture<?> refreshed() {
    return onThread(Executors.callable(this::poll));
  }

  void pollAfter(long millis) {
    try {
      var _ = thread.schedule(this::poll, millis, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException _) {
      // It has been closed.
    }
  }

  /// As of now. It may wait for Raft's locks.
  Report report() {
    Stage current = stage;
    Identity known = identity;
    NodeImpl running = node;
    Report.Raft raft = Report.Raft.NONE;
    boolean isUntried = false;
    try {
      if (running != null) {
        raft = Report.Raft.of(running, terms::current);
        isUntried = raft.term() == 0 && raft.lastIndex() == 0;
      }
    } catch (IllegalStateException _) {
      // Raft has stopped, and the replica knows why.
    }
    List<PeerId> founders = List.of();
    if (current == Stage.EMPTY) {
      founders = options.founders();
    } else if (known != null && isUntried) {
      founders = known.founders();
    }
    return new Report(
        options.self(),
        current,
        known == null ? "" : known.set(),
        founders,
        options.addresses().get(),
        replica.store().role() == Role.PRIMARY,
        raft);
  }

  private void seed(Store store) throws IOException {
    if (kind == SetKind.HOME) {
      throw new IOException(
          "This directory has a single server's data, which cannot become a cluster's. Start it"
              + " with cluster-enabled no, or give the node an empty directory");
    } else if (store.keyCount() == 0) {
      return;
    }
    stage = Stage.HAS_DATA;
    new SeedCheck(options, kind, transport).require();
    files.seed(store, options.self(), transport.newNodeOptions());
  }

  private void startRaft(Identity known) throws IOException {
    identity = known;
    NodeOptions raft = transport.newNodeOptions();
    terms.watch(raft);
    RaftCalls.configure(raft, known.founders());
    int timeoutMillis = (int) options.electionTimeout().toMillis();
    raft.setElectionTimeoutMs(timeoutMillis);
    // A follower looks at its leader's silence once per timeout and delay, so it may take two.
    raft.getRaftOptions().setMaxElectionDelayMs(timeoutMillis / 4);
    replica.start(known.set(), known.self(), raft);
    node = (NodeImpl) replica.node();
    stage = known.isJoining() ? Stage.JOINING : Stage.MEMBER;
  }

  private byte[] answer(byte[] request) {
    if (new Fields(request).text().equals(Stage.HAS_DATA.name())) {
      founding.hearOfData();
    }
    return report().encode();
  }

  private byte[] enrol(String set) throws IOException {
    if (stage != Stage.EMPTY || hasFailed) {
      throw new IOException(options.self() + " is not an empty node");
    }
    kind.require(set, options.self() + " is to join");
    LOG.log(INFO, "Joining a " + kind.noun);
    enrolledNanos = System.nanoTime();
    begin(set, List.of(), true);
    return new byte[0];
  }

  /// Whatever goes wrong, it is not tried twice.
  private void begin(String set, List<PeerId> founders, boolean isJoining) throws IOException {
    hasFailed = true;
    startRaft(files.createIdentity(set, options.self(), founders, isJoining));
    hasFailed = false;
  }

  private void poll() {
    Report own = view.self();
    boolean isHome = kind == SetKind.HOME;
    var peers = new HashSet<>(isHome ? own.raft().voters() : own.raft().members());
    if (own.raft().leader() != null) {
      peers.add(own.raft().leader());
    }
    if (own.stage() != Stage.MEMBER || own.raft().leader() == null || (isHome && !isInTouch)) {
      peers.addAll(options.peers());
      // They may lead to a leader that this node has never heard of.
      neighbours.recent(aliveMillis()).values().stream()
          .map(heard -> heard.report().raft().leader())
          .filter(Objects::nonNull)
          .forEach(peers::add);
    } else if (isHome && own.raft().nonVoters().contains(own.id())) {
      peers.clear();
    }
    peers.remove(options.self());
    neighbours.poll(peers, stage);
    refresh();
  }

  private void refresh() {
    try {
      if (!hasFailed) {
        advance();
      }
    } catch (IOException | RuntimeException e) {
      hasFailed = true;
      LOG.log(
          ERROR, "This node cannot take its place in a " + kind.noun + " until it is restarted", e);
    }
    Report own = report();
    view = neighbours.viewFrom(own, aliveMillis());
    NodeImpl running = node;
    if (running != null) {
      View.Member leader = view.leader();
      nudge.check(running, own.raft(), leader != null && leader.isAlive());
    }
    Heard latest = latestLeader(neighbours.recent(aliveMillis()).values());
    boolean isBehind =
        latest != null
            && (own.raft().leader() == null || own.raft().term() < latest.report().raft().term());
    likelyLeader = latest != null && isBehind ? latest.report().id() : own.raft().leader();
    replica.store().setOutOfService(whyOutOfService());
    observers.forEach(Runnable::run);
  }

  private void advance() throws IOException {
    Map<PeerId, Heard> recent = neighbours.recent(aliveMillis());
    Heard leader = latestLeader(recent.values());
    switch (stage) {
      case LOADING, HAS_DATA -> {}
      case EMPTY -> {
        List<Report> reports = recent.values().stream().map(Heard::report).toList();
        if (founding.isDue(reports, System.nanoTime())) {
          LOG.log(INFO, "Founding a " + kind.noun + " of " + Peers.print(options.founders()));
          begin(founding.setName(kind.prefix), options.founders(), false);
        } else if (leader != null) {
          joinRequests.send(leader.report().id());
        }
      }
      case JOINING -> {
        if (view.self().isLeading()) {
          finishJoining();
        } else if (leader != null && leader.askedNanos() - enrolledNanos > 0) {
          catchUp(leader.report());
        }
      }
      case MEMBER, REMOVED -> checkListing(leader);
    }
  }

  /// Of this node's set, if it has one, and not known to have been deposed.
  private @Nullable Heard latestLeader(Collection<Heard> recent) {
    Report own = view.self();
    Identity known = identity;
    return recent.stream()
        .filter(heard -> heard.report().isLeading())
        .filter(heard -> known == null || known.set().equals(heard.report().set()))
        .filter(heard -> heard.report().raft().term() >= own.raft().term())
        .max(Comparator.comparingLong(heard -> heard.report().raft().term()))
        .orElse(null);
  }

  private void catchUp(Report leader) throws IOException {
    if (!leader.raft().lists(options.self())) {
      if (!options.peers().isEmpty()) {
        joinRequests.send(leader.id());
      }
      return;
    }
    if (catchUpIndex < 0) {
      catchUpIndex = leader.raft().appliedIndex();
    }
    if (view.self().raft().appliedIndex() >= catchUpIndex) {
      finishJoining();
    }
  }

  private void finishJoining() throws IOException {
    Identity joined = Objects.requireNonNull(identity).joined();
    files.update(joined);
    identity = joined;
    listedNanos = System.nanoTime();
    stage = Stage.MEMBER;
    LOG.log(INFO, "Joined the " + kind.noun);
  }

  /// Raft does not tell a node that it has been removed. It can be added again, so it keeps
  /// running.
  private void checkListing(@Nullable Heard leader) {
    Report own = view.self();
    boolean isListed =
        leader == null
            ? stage == Stage.MEMBER && (own.raft().lists(own.id()) || own.raft().voters().isEmpty())
            : leader.report().raft().lists(own.id());
    if (isListed || own.isLeading()) {
      listedNanos = System.nanoTime();
      stage = Stage.MEMBER;
    } else if (stage == Stage.MEMBER && System.nanoTime() - listedNanos >= UNLISTED_NANOS) {
      stage = Stage.REMOVED;
      LOG.log(WARNING, "This node has been removed from its " + kind.noun + ", and serves no data");
    }
  }

  private @Nullable String whyOutOfService() {
    if (hasFailed) {
      return "This node cannot take its place in a " + kind.noun + ". Its log says why";
    } else if (replica.failure() != null) {
      return "This node has left its " + kind.noun + ", because " + replica.failure();
    }
    return switch (stage) {
      case LOADING, HAS_DATA, MEMBER -> null;
      case EMPTY -> "This node is in no " + kind.noun + " yet: " + founding.obstacle();
      case JOINING -> "This node is joining its " + kind.noun;
      case REMOVED -> "This node has been removed from its " + kind.noun;
    };
  }

  /// How long a node may be silent and still count as alive.
  public long aliveMillis() {
    return Math.max(1000, 2 * options.electionTimeout().toMillis());
  }

  private <T> CompletableFuture<T> onThread(Callable<T> work) {
    return Tasks.submit(thread, work);
  }
}
