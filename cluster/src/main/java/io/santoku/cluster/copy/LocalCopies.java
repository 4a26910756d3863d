package io.santoku.cluster.copy;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.log.SharedLog;
import io.santoku.cluster.member.Directories;
import io.santoku.cluster.member.RaftCalls;
import io.santoku.cluster.placement.Copy;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.shard.Shard;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Makes, starts and deletes a node's copies as the committed placement says. One thread does that,
/// and any may ask.
///
/// The placement lists a copy from before its Raft group hears of it until the group has committed
/// its removal. So one that is not listed can be deleted.
public final class LocalCopies implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(LocalCopies.class.getName());
  private static final int MAX_SNAPSHOTS_AT_ONCE = 2;

  /// However many shards share the setting, none is worth a snapshot for less log than this.
  private static final long MIN_LOG_BYTES = 4 << 20;

  /// Whatever made one copy fail, such as a full disk, would do the same to its replacement.
  private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(1);

  private final String self;
  private final ReplicaSet home;
  private final CopyFiles files;
  private final Duration electionTimeout;
  private final Host host;
  private final AtomicReferenceArray<@Nullable ShardReplica> byShard =
      new AtomicReferenceArray<>(Shard.MAX_COUNT);
  private final List<ShardReplica> opened = new CopyOnWriteArrayList<>();
  private volatile Map<Integer, Integer> missing = Map.of();
  private volatile int settledEpoch;
  private volatile boolean isStopping;
  private volatile long restsUntilNanos = System.nanoTime();
  private volatile @Nullable SharedLog sharedLog;

  /// What a copy needs of its node.
  public interface Host {
    Replica newReplica(Shard shard, Path directory);

    /// Once for a shard, before its store has data.
    void opened(ShardReplica shard);
  }

  /// @param electionTimeout the home's
  public LocalCopies(
      String self, ReplicaSet home, CopyFiles files, Duration electionTimeout, Host host) {
    this.self = self;
    this.home = home;
    this.files = files;
    this.electionTimeout = electionTimeout;
    this.host = host;
  }

  /// Before anything else. It repairs the copies' logs after a crash.
  public void open() throws IOException {
    files.open();
    sharedLog = SharedLog.open(files.directory());
  }

  /// Null if the node has never had that shard.
  public @Nullable ShardReplica get(int shard) {
    return byShard.get(shard);
  }

  /// Those whose copies run.
  public List<ShardReplica> running() {
    return opened.stream().filter(shard -> shard.node() != null).toList();
  }

  /// The numbers of the copies that run, by shard.
  public Map<Integer, Integer> runningNumbers() {
    return numbersOf(shard -> shard.node() != null);
  }

  /// Likewise, of those that have failed or whose files are gone.
  public Map<Integer, Integer> lostNumbers() {
    Map<Integer, Integer> lost = numbersOf(ShardReplica::hasFailed);
    lost.putAll(missing);
    return isStopping ? Map.of() : lost;
  }

  /// Whether the node is fit to be given a copy, or the lead.
  public boolean isReady() {
    return settledEpoch > 0 && !isStopping && System.nanoTime() - restsUntilNanos >= 0;
  }

  boolean isStopping() {
    return isStopping;
  }

  /// Of the latest placement that it has carried out.
  public int settledEpoch() {
    return settledEpoch;
  }

  /// It blocks while copies load. If it throws, it may be called again.
  public void follow(Placement placement) throws IOException {
    try {
      carryOut(placement);
    } catch (IOException | RuntimeException e) {
      rest();
      throw e;
    }
  }

  /// Every so often: takes the snapshots that are due, and sees to elections.
  public void tend() {
    List<ShardReplica> running = running();
    DurabilityPolicy policy = shared(home.policy(), running.size());
    long busy = running.stream().filter(shard -> shard.snapshots().isRunning()).count();
    var shuffled = new ArrayList<>(running);
    Collections.shuffle(shuffled); // Or the last might never have their turn.
    for (ShardReplica shard : shuffled) {
      if (busy < MAX_SNAPSHOTS_AT_ONCE && !shard.snapshots().isRunning()) {
        shard.snapshots().check(policy);
        busy += shard.snapshots().isRunning() ? 1 : 0;
      }
      shard.watchElections();
    }
  }

  /// Has [#follow] return soon and start nothing more, and has no copy accept the lead.
  public void cancel() {
    isStopping = true;
    opened.stream()
        .filter(shard -> shard.copy() == null)
        .forEach(shard -> shard.progress().cancel());
  }

  /// Once nobody uses the stores.
  @Override
  public void close() {
    try (var _ = sharedLog) {
      opened.forEach(shard -> shard.close(ShutdownMode.SAVE_CACHE));
    }
  }

  private void rest() {
    restsUntilNanos = System.nanoTime() + REST_AFTER_FAILURE.toNanos();
  }

  private void carryOut(Placement placement) throws IOException {
    if (placement.epoch() <= settledEpoch || placement.epoch() < files.epoch()) {
      return;
    } else if (!files.clusterId().isEmpty() && !files.clusterId().equals(placement.clusterId())) {
      throw new IOException(
          "its shards are of the cluster %s, and it has joined %s"
              .formatted(files.clusterId(), placement.clusterId()));
    }
    PlacedNode own = placement.node(self);
    boolean isListed = own != null && own.id().equals(files.nodeId());
    if (!isListed && files.clusterId().isEmpty()) {
      return;
    }
    var listed = new TreeMap<Integer, Copy>();
    for (int shard = 0; shard < placement.shards().size(); shard++) {
      Copy copy = placement.shards().get(shard).copyOn(self);
      if (copy != null) {
        listed.put(shard, copy);
      }
    }
    List<Path> unlisted =
        prepareFiles(placement, listed, own != null && isListed ? own.since() : Integer.MAX_VALUE);
    Map<Integer, Copy> wanted = isListed ? listed : Map.of();
    for (ShardReplica shard : opened) {
      Copy held = shard.copy();
      if (held != null && !held.equals(wanted.get(shard.shard()))) {
        LOG.log(INFO, "Giving up the copy of shard " + shard.shard());
        if (shard.hasFailed()) {
          rest();
        }
        shard.discard();
      }
    }
    for (Path path : unlisted) {
      Directories.deleteTree(path);
    }
    start(placement, wanted);
    settledEpoch = placement.epoch();
  }

  /// Creates the copies that are new, and returns the directories that are to go.
  private List<Path> prepareFiles(
      Placement placement, Map<Integer, Copy> listed, int firstOwnNumber) throws IOException {
    var unlisted = new HashSet<>(files.list());
    boolean isChanged = files.clusterId().isEmpty();
    for (Map.Entry<Integer, Copy> each : listed.entrySet()) {
      Copy copy = each.getValue();
      unlisted.remove(files.pathOf(each.getKey(), copy));
      if (copy.number() > files.epoch() && copy.number() >= firstOwnNumber) {
        files.create(each.getKey(), copy);
        isChanged = true;
      }
    }
    if (isChanged || !unlisted.isEmpty()) {
      files.note(placement);
    }
    return List.copyOf(unlisted);
  }

  private void start(Placement placement, Map<Integer, Copy> wanted) {
    var gone = new HashMap<Integer, Integer>();
    var present = new LinkedHashMap<ShardReplica, Copy>();
    // All doors first, so that the groups then start together.
    wanted.forEach((shard, copy) -> {
      if (!files.has(shard, copy)) {
        gone.put(shard, copy.number());
        if (!missing.containsKey(shard)) {
          LOG.log(
              WARNING,
              "This node's copy of shard "
                  + shard
                  + " is gone, and is replaced if the others are a majority");
        }
      } else if (!isStopping) {
        present.put(open(new Shard(shard, placement.shards().size()), copy), copy);
      }
    });
    missing = Map.copyOf(gone);
    present.forEach((shard, copy) -> {
      if (shard.copy() == null && !isStopping) {
        start(shard, copy, placement);
      }
      if (placement.shards().get(shard.shard()).voters().contains(copy) && shard.node() != null) {
        shard.markWhole();
      }
    });
  }

  private void start(ShardReplica shard, Copy copy, Placement placement) {
    NodeOptions options = home.transport().newShardOptions(electionTimeout);
    options.setServiceFactory(Objects.requireNonNull(sharedLog).storage());
    RaftCalls.configure(
        options,
        placement.shards().get(shard.shard()).founders(copy).stream().map(Copy::peer).toList());
    try {
      shard.start(
          copy, files.pathOf(shard.shard(), copy), placement.groupName(shard.shard()), options);
    } catch (IOException | RuntimeException e) {
      if (!isStopping) {
        LOG.log(ERROR, "Cannot start this node's copy of shard " + shard.shard(), e);
      }
    }
  }

  private ShardReplica open(Shard shard, Copy copy) {
    ShardReplica known = byShard.get(shard.number());
    if (known == null) {
      known = new ShardReplica(host.newReplica(shard, files.pathOf(shard.number(), copy)), home);
      host.opened(known);
      opened.add(known);
      byShard.set(shard.number(), known);
    }
    return known;
  }

  private Map<Integer, Integer> numbersOf(Predicate<ShardReplica> test) {
    var numbers = new TreeMap<Integer, Integer>();
    for (ShardReplica shard : opened) {
      Copy copy = shard.copy();
      if (copy != null && test.test(shard)) {
        numbers.put(shard.shard(), copy.number());
      }
    }
    return numbers;
  }

  /// The log that a restart must replay is then about as long as a single server's.
  private static DurabilityPolicy shared(DurabilityPolicy node, int shards) {
    long share =
        Math.max(
            node.minLogBytes() / Math.max(shards, 1), Math.min(node.minLogBytes(), MIN_LOG_BYTES));
    return new DurabilityPolicy(
        node.logged(),
        node.syncMode(),
        node.saveRules(),
        node.logGrowthPercent(),
        share,
        node.snapshotsKept(),
        node.stopsOnSnapshotError());
  }
}
