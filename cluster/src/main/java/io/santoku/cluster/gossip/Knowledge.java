package io.santoku.cluster.gossip;

import io.santoku.cluster.placement.Placement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/// The latest that a node has heard, from whomever and in whatever order. Thread-safe.
public final class Knowledge {
  private final Map<Integer, Lead> leads = new ConcurrentSkipListMap<>();
  private final Set<String> silent = ConcurrentHashMap.newKeySet();
  private final List<Runnable> observers = new CopyOnWriteArrayList<>();
  private volatile Placement placement = Placement.NONE;
  private volatile Bulletin bulletin = Bulletin.NONE;

  /// It is run when there is something new, and must not wait.
  public void addObserver(Runnable observer) {
    observers.add(observer);
  }

  /// It is committed.
  public Placement placement() {
    return placement;
  }

  public Bulletin bulletin() {
    return bulletin;
  }

  /// Null if none is known. The shard may be [Shard#HOME].
  public @Nullable Lead lead(int shard) {
    return leads.get(shard);
  }

  /// By shard.
  public List<Lead> leads() {
    return List.copyOf(leads.values());
  }

  public boolean isSilent(String node) {
    return silent.contains(node);
  }

  public void learn(Placement committed) {
    synchronized (this) {
      if (committed.epoch() <= placement.epoch()) {
        return;
      }
      placement = committed;
    }
    tell();
  }

  public void learn(Lead lead) {
    synchronized (this) {
      Lead known = leads.get(lead.shard());
      if (known != null && known.term() >= lead.term()) {
        return;
      }
      leads.put(lead.shard(), lead);
      silent.remove(lead.node());
    }
    tell();
  }

  void learn(Bulletin latest) {
    latest.leads().forEach(this::learn);
    synchronized (this) {
      silent.retainAll(Set.copyOf(latest.silent()));
      silent.addAll(latest.silent());
      bulletin = latest;
    }
    tell();
  }

  private void tell() {
    observers.forEach(Runnable::run);
  }
}
