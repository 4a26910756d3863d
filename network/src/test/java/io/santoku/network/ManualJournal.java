package io.santoku.network;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import java.util.ArrayList;
import java.util.List;

/// A journal in which nothing is safe until the test says so. Positions count writes from one.
final class ManualJournal implements Journal {
  private record Request(long position, Runnable action) {}

  private final List<Request> requests = new ArrayList<>();
  private long appended;
  private long safe;

  @Override
  public synchronized long append(long timeMillis, EffectBuffer effects) {
    return ++appended;
  }

  @Override
  public synchronized long safePosition() {
    return safe;
  }

  @Override
  public synchronized void whenSafe(long position, Runnable action) {
    requests.add(new Request(position, action));
    makeSafe(safe);
  }

  synchronized long appended() {
    return appended;
  }

  synchronized void makeSafe(long position) {
    safe = position;
    var due = requests.stream().filter(request -> request.position() <= position).toList();
    requests.removeAll(due);
    due.forEach(request -> request.action().run());
  }
}
