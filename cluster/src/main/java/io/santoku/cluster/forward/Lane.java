package io.santoku.cluster.forward;

import io.santoku.network.routing.Undelivered;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One client's requests for one shard, in order, through one [Passage] after another. The next is
/// opened only when the fate of all that was sent through the last is settled.
final class Lane implements Passage.Listener {
  private static final long MAX_STRANDED_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final ClientForwarder client;
  private final int shard;
  private final Deque<Errand> waiting = new ArrayDeque<>(2);

  /// By their numbers in the passage.
  private final SequencedMap<Long, Errand> sent = new LinkedHashMap<>();

  private @Nullable Passage passage;
  private byte[] introduction = {};
  private long nextNumber;
  private long unacknowledgedBytes;
  private int misses;

  /// Whether [#resume] is due, before which nothing is sent.
  private boolean isResting;

  Lane(ClientForwarder client, int shard) {
    this.client = client;
    this.shard = shard;
  }

  void add(Errand errand) {
    if (!client.isClosed()) {
      waiting.add(errand);
      sendWaiting();
    }
  }

  /// That of its oldest unanswered request.
  long oldestSerial() {
    Errand oldest = sent.isEmpty() ? waiting.peek() : sent.firstEntry().getValue();
    return oldest == null ? Long.MAX_VALUE : oldest.serial;
  }

  /// Lets the shard send more, if it is nearly time. Returns false if the client cannot take more.
  boolean acknowledge() {
    if (passage != null && unacknowledgedBytes >= Passage.WINDOW_BYTES / 2) {
      if (!client.takesRepliesFrom(this)) {
        return false;
      }
      passage.acknowledge(unacknowledgedBytes);
      unacknowledgedBytes = 0;
    }
    return true;
  }

  void close() {
    leavePassage();
    waiting.clear();
    sent.clear();
  }

  @Override
  public void answered(long number, byte[] reply) {
    Errand errand = Objects.requireNonNull(sent.remove(number));
    misses = 0;
    unacknowledgedBytes += reply.length;
    client.answer(errand, reply);
    if (!acknowledge()) {
      client.acknowledgeLater();
    }
    sendWaiting();
  }

  @Override
  public void ended(Ending ending) {
    var doubtful = new ArrayList<Errand>();
    var unbegun = new ArrayList<Errand>();
    sent.forEach((number, errand) -> (number < ending.begun() ? doubtful : unbegun).add(errand));
    sent.clear();
    leavePassage();
    misses = ending.kind() == Ending.Kind.MISSED ? misses + 1 : 0;
    rest(Leaders.pauseMillis(misses));

    // A read that was repeated after a later write had run would see that write.
    while (!doubtful.isEmpty() && doubtful.getLast().repeatsLeft-- > 0) {
      unbegun.addFirst(doubtful.removeLast());
    }
    var givenUp = new ArrayList<Errand>();
    for (Errand errand : unbegun.reversed()) {
      byte[] again = ending.kind() == Ending.Kind.REFUSED ? null : client.resending(errand);
      if (again == null) {
        givenUp.addFirst(errand);
      } else {
        errand.request = again;
        errand.strandedSinceNanos = misses == 0 ? null : errand.strandedSinceNanos;
        waiting.addFirst(errand);
      }
    }
    fail(doubtful, ending.reason(), true);
    fail(givenUp, ending.reason(), false);
    failStranded(ending.reason());
  }

  @SuppressWarnings("ReferenceEquality") // An equal introduction that is new wants a new session.
  private void sendWaiting() {
    while (!isResting && !waiting.isEmpty()) {
      Errand errand = waiting.element();
      if (passage != null && errand.introduction != introduction) {
        if (!sent.isEmpty()) {
          return;
        }
        leavePassage();
      }
      if (passage == null) {
        introduction = errand.introduction;
        passage = client.openPassage(shard, introduction, this);
      }
      if (passage == null) {
        rest(Leaders.pauseMillis(++misses));
        return;
      }
      sent.put(nextNumber++, waiting.remove());
      passage.send(errand.request);
    }
  }

  private void rest(long millis) {
    if (!isResting) {
      isResting = true;
      client.schedule(this::resume, millis);
    }
  }

  private void resume() {
    if (passage == null) {
      failStranded(Leaders.noneFor(shard));
    }
    isResting = false;
    sendWaiting();
  }

  private void failStranded(String reason) {
    long now = System.nanoTime();
    for (Errand errand : waiting) {
      if (errand.strandedSinceNanos == null) {
        errand.strandedSinceNanos = now;
      }
    }
    while (!waiting.isEmpty() && hasWaitedTooLong(waiting.element(), now)) {
      fail(List.of(waiting.remove()), reason, false);
    }
  }

  private static boolean hasWaitedTooLong(Errand errand, long nowNanos) {
    Long since = errand.strandedSinceNanos;
    return since != null && nowNanos - since > MAX_STRANDED_NANOS;
  }

  private void fail(List<Errand> errands, String reason, boolean mayHaveRun) {
    for (Errand errand : errands) {
      client.fail(errand, new Undelivered(reason, mayHaveRun));
    }
  }

  private void leavePassage() {
    if (passage != null) {
      passage.abandon();
      passage = null;
      nextNumber = 0;
      unacknowledgedBytes = 0;
    }
  }
}
