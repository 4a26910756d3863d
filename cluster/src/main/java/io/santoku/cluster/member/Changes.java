package io.santoku.cluster.member;

import static java.lang.System.Logger.Level.INFO;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.NodeTransport;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Changes a set's members, one change at a time, on its leader. A result fails with the reason.
///
/// An empty node that the set lists has lost its disk, and with it votes and entries that others
/// count on. So it is removed before it may run Raft again, and is then added as a stranger.
public final class Changes implements AutoCloseable {
  static final String JOIN = "member.join";

  private static final System.Logger LOG = System.getLogger(Changes.class.getName());
  private static final int MAX_WAITING = 32;

  private static final Duration ENROL_PATIENCE = Duration.ofSeconds(20);

  private final Membership membership;
  private final NodeTransport transport;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING),
          Thread.ofPlatform().name("santoku-member-changes").factory());

  private interface Change {
    void make() throws IOException, InterruptedException;
  }

  public Changes(Membership membership, NodeTransport transport) {
    this.membership = membership;
    this.transport = transport;
    transport.handle(JOIN, request -> join(new Fields(request)).thenApply(_ -> new byte[0]));
  }

  /// A voter is added once it has nearly caught up. It is no error if it is one already.
  public CompletableFuture<?> add(PeerId peer, boolean isVoter) {
    return submit(() -> {
      prepare(peer);
      Report.Raft raft = leading().raft();
      if (raft.lists(peer) && raft.voters().contains(peer) != isVoter) {
        throw new IOException(peer + " is a " + (isVoter ? "non-voter" : "voter") + " already");
      }
      addPrepared(peer, isVoter);
    });
  }

  public CompletableFuture<?> remove(PeerId peer) {
    return submit(() -> {
      requireMember(peer);
      change(without(peer));
      LOG.log(INFO, "Removed " + peer + " from the replica set");
    });
  }

  /// The new node votes if the old one did. It may have joined by itself already.
  ///
  /// It takes two changes, because during one Raft confirms reads with the new members alone. If
  /// they differed from the old by two, a majority of the old could elect a leader meanwhile.
  public CompletableFuture<?> replace(PeerId old, PeerId successor) {
    return submit(() -> {
      boolean isVoter = requireMember(old);
      if (old.equals(successor)) {
        throw new IOException("a node cannot replace itself");
      }
      prepare(successor);
      Report.Raft raft = leading().raft();
      if (raft.lists(successor) && raft.voters().contains(successor) != isVoter) {
        change(without(successor));
      }
      addPrepared(successor, isVoter);
      change(without(old));
      LOG.log(INFO, "Replaced " + old + " with " + successor + " in the replica set");
    });
  }

  /// Raft would not count the acknowledgements of a non-voter that became a voter in one step.
  public CompletableFuture<?> promote(PeerId peer) {
    return submit(() -> {
      if (requireMember(peer)) {
        throw new IOException(peer + " is a voter already");
      }
      prepare(peer);
      change(without(peer));
      try {
        addPrepared(peer, true);
      } catch (IOException failure) {
        addPrepared(peer, false);
        throw failure;
      }
    });
  }

  /// Takes a member's vote away. It need not be running.
  public CompletableFuture<?> demote(PeerId peer) {
    return submit(() -> {
      if (requireMember(peer)) {
        change(without(peer));
        addPrepared(peer, false);
      }
    });
  }

  @Override
  public void close() {
    thread.shutdownNow();
    thread.close();
  }

  private CompletableFuture<?> join(Fields request) {
    PeerId peer = request.peer();
    boolean isVoter = request.flag();
    return submit(() -> {
      prepare(peer);
      addPrepared(peer, isVoter);
    });
  }

  private CompletableFuture<?> submit(Change change) {
    return Tasks.submit(
        thread,
        () -> {
          leading();
          change.make();
          membership.refreshed().join();
          return true;
        });
  }

  /// Has a node run Raft as one of this set, unless it does.
  private void prepare(PeerId peer) throws IOException, InterruptedException {
    Report theirs = await(Neighbours.ask(transport, peer, Stage.MEMBER), peer + " does not answer");
    String set = leading().set();
    if (!theirs.id().equals(peer)) {
      throw new IOException("the node at " + peer + " calls itself " + theirs.id());
    } else if (theirs.stage() == Stage.EMPTY) {
      // Even if it changes nothing, this fails while an earlier leader's change is unfinished.
      change(without(peer));
      RaftCalls.confirm(node());
      leading();
      await(
          transport.ask(peer, Membership.ENROL, Fields.encode(set), ENROL_PATIENCE),
          peer + " cannot join");
    } else if (theirs.stage() == Stage.LOADING) {
      throw new IOException(peer + " is still loading");
    } else if (!theirs.set().equals(set)) {
      throw new IOException(peer + " has data that is not this set's");
    }
  }

  private void addPrepared(PeerId peer, boolean isVoter) throws IOException, InterruptedException {
    if (!leading().raft().lists(peer)) {
      change(with(without(peer), peer, isVoter));
      LOG.log(
          INFO, "Added " + peer + " to the replica set as a " + (isVoter ? "voter" : "non-voter"));
    }
  }

  /// Returns whether it votes.
  private boolean requireMember(PeerId peer) throws IOException {
    Report.Raft raft = leading().raft();
    if (!raft.lists(peer)) {
      throw new IOException(peer + " is not a member");
    }
    return raft.voters().contains(peer);
  }

  private Configuration without(PeerId peer) throws IOException {
    Report.Raft raft = leading().raft();
    var members = new Configuration(raft.voters(), raft.nonVoters());
    members.removePeer(peer);
    members.removeLearner(peer);
    return members;
  }

  private static Configuration with(Configuration members, PeerId peer, boolean isVoter) {
    if (isVoter && !members.contains(peer)) {
      members.addPeer(peer);
    } else if (!isVoter) {
      members.addLearner(peer);
    }
    return members;
  }

  private void change(Configuration members) throws IOException, InterruptedException {
    RaftCalls.change(node(), members);
  }

  private Report leading() throws IOException {
    Report own = membership.report();
    if (!own.isLeading()) {
      throw new IOException("this node is not the leader");
    }
    return own;
  }

  private NodeImpl node() {
    return Objects.requireNonNull(membership.node());
  }

  private static <T> T await(CompletableFuture<T> result, String otherwise)
      throws IOException, InterruptedException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw new IOException(otherwise + ": " + Tasks.describe(e), e);
    }
  }
}
