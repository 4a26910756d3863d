package io.santoku.cluster.steer;

import io.santoku.cluster.ReplicaSet;
import io.santoku.cluster.copy.Orders;
import io.santoku.cluster.gossip.Bulletin;
import io.santoku.cluster.gossip.Knowledge;
import io.santoku.cluster.gossip.Lead;
import io.santoku.cluster.gossip.Questions;
import io.santoku.cluster.gossip.RollCall;
import io.santoku.cluster.gossip.Ticker;
import io.santoku.cluster.placement.Draft;
import io.santoku.cluster.placement.Ledger;
import io.santoku.cluster.placement.PlacedNode;
import io.santoku.cluster.placement.Placement;
import io.santoku.engine.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// Steers the cluster while this node leads the home.
///
/// Each round reads the placement, amends it by what the nodes report, commits it, and only then
/// gives orders. It remembers nothing that matters, so any new leader goes on from the placement.
public final class Driver implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Driver.class.getName());
  private static final Duration PERIOD = Duration.ofMillis(250);
  private static final int MAX_WAITING = 32;

  private final ReplicaSet home;
  private final Knowledge knowledge;
  private final Orders orders;
  private final Supplier<Policy> policy;
  private final Ticker ticker = new Ticker("santoku-placement", PERIOD, this::round);
  private final BlockingQueue<Waiting> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
  private final RollCall roll;
  private final Ledger ledger;
  private final Admissions admissions;
  private final HomeVoters homeVoters;
  private final Amendments amendments;

  // For the ticker's thread.
  private long ledTerm;
  private Moves moves;

  /// A change that somebody has asked for.
  interface Amendment {
    /// It throws if it is refused or cannot be made yet.
    void applyTo(Draft draft) throws IOException;
  }

  private record Waiting(Amendment amendment, CompletableFuture<Placement> result) {}

  /// @param patience how long a node may go unheard before it counts as silent
  public Driver(
      ReplicaSet home,
      Questions questions,
      Knowledge knowledge,
      Orders orders,
      Duration patience,
      Supplier<Policy> policy) {
    this.home = home;
    this.knowledge = knowledge;
    this.orders = orders;
    this.policy = policy;
    this.roll = new RollCall(questions, home.membership(), knowledge, patience, ticker::wake);
    this.ledger = new Ledger(home.replica());
    this.admissions = new Admissions(home.membership(), roll);
    this.homeVoters = new HomeVoters(home, roll, ticker::wake);
    this.amendments = new Amendments(home, roll, homeVoters);
    this.moves = new Moves(roll, knowledge, orders, ticker::wake);
    questions.handle(Request.TOPIC, in -> amendments.answer(Request.read(in), this::submit));
    home.replica().addObserver(ticker::wake);
  }

  public void start() {
    ticker.start();
  }

  @Override
  public void close() {
    ticker.close();
    resign();
  }

  private CompletableFuture<Placement> submit(Amendment amendment) {
    var result = new CompletableFuture<Placement>();
    if (ticker.isClosed() || !waiting.offer(new Waiting(amendment, result))) {
      result.completeExceptionally(new IOException("the cluster's leader is busy"));
    }
    ticker.wake();
    return result;
  }

  private void round() {
    long term = home.replica().leadership().term();
    if (home.store().role() != Role.PRIMARY) {
      resign();
      return;
    } else if (term != ledTerm) {
      ledTerm = term;
      moves = new Moves(roll, knowledge, orders, ticker::wake);
      roll.open();
    }
    try {
      steer(policy.get());
    } catch (IOException e) {
      LOG.log(System.Logger.Level.DEBUG, "Cannot steer the cluster now", e);
    }
  }

  private void resign() {
    ledTerm = 0;
    roll.close();
    for (Waiting each; (each = waiting.poll()) != null; ) {
      each.result.completeExceptionally(new IOException("the cluster's leader is changing"));
    }
  }

  private void steer(Policy current) throws IOException {
    // Before the placement is confirmed, as an Order requires.
    moves.takeStock();
    Placement placement = ledger.read();
    if (!placement.isFounded()) {
      placement = commit(placement, admissions.found(current));
      if (!placement.isFounded()) {
        return;
      }
    }
    roll.publish(placement);
    placement = amend(placement);
    var draft = new Draft(placement);
    admissions.update(draft, current.replaceAfter());
    moves.advance(draft);
    boolean isInformed =
        draft.nodes().stream().map(PlacedNode::name).allMatch(roll::isAccountedFor);
    if (isInformed) {
      moves.plan(draft, current.maxMoves());
    }
    placement = commit(placement, draft.finish());
    moves.order(placement);
    boolean isHomeSettled = isInformed && homeVoters.adjust(placement);
    roll.publish(report(placement, isHomeSettled));
  }

  private Placement amend(Placement placement) throws IOException {
    Waiting next = waiting.poll();
    if (next == null) {
      return placement;
    }
    ticker.wake();
    var draft = new Draft(placement);
    try {
      next.amendment.applyTo(draft);
    } catch (IOException | RuntimeException refusal) {
      next.result.completeExceptionally(refusal);
      return placement;
    }
    try {
      Placement amended = commit(placement, draft.finish());
      next.result.complete(amended);
      return amended;
    } catch (IOException | RuntimeException e) {
      next.result.completeExceptionally(e);
      throw e;
    }
  }

  private Placement commit(Placement base, Placement next) throws IOException {
    if (next.epoch() != base.epoch()) {
      ledger.write(next);
      Narration.tell(base, next);
      roll.publish(next);
      ticker.wake();
    }
    return next;
  }

  private Bulletin report(Placement placement, boolean isHomeSettled) {
    List<String> names = placement.nodes().stream().map(PlacedNode::name).toList();
    // Until a node is heard, what the last leader said of it stands.
    List<String> silent =
        names.stream()
            .filter(
                name -> roll.isAccountedFor(name) ? roll.isSilent(name) : knowledge.isSilent(name))
            .toList();
    boolean haveAllFollowed =
        names.stream()
            .map(roll::beatOf)
            .allMatch(beat -> beat == null || beat.settledEpoch() == placement.epoch());
    List<Lead> leads = knowledge.leads();
    return new Bulletin(
        placement.epoch(),
        leads,
        silent,
        moves.obstacles(),
        moves.left(placement),
        isHomeSettled && haveAllFollowed && moves.areDone(placement, silent, leads));
  }
}
