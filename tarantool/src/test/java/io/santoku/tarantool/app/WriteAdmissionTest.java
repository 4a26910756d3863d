package io.santoku.tarantool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.tarantool.box.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriteAdmissionTest {
  private final SlowJournal journal = new SlowJournal();
  @AutoClose private final ApplicationFixture app = new ApplicationFixture(journal);

  @BeforeEach
  void start() {
    app.application.install(new Box());
    app.start(null).eval("s = box.schema.space.create('s') s:create_index('id') s:insert{1}");
  }

  @Test
  void aWriterGoesOnOnlyOnceItsWriteIsSafeWhateverWakesIt() {
    journal.hold();
    var writing = app.send("writer = require('fiber').self() s:insert{2} went_on = true");
    assertThat(app.eval("writer:wakeup() require('fiber').sleep(0.01) return went_on == nil"))
        .containsExactly(true);
    journal.release();
    writing.join();
    assertThat(app.eval("return went_on")).containsExactly(true);
  }

  @Test
  void aBacklogHoldsRequestsBack() {
    journal.isBacklogged = true;
    var writing = app.send("return s:insert{2}[1]");
    assertThatThrownBy(() -> writing.get(50, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    journal.isBacklogged = false;
    assertThat(writing.join()).containsExactly(2L);
  }

  @Test
  void aFailedDiskRefusesWritesButNotReads() {
    journal.failure = "no space left";
    assertThatThrownBy(() -> app.eval("s:delete{1}")).hasMessageContaining("no space left");
    assertThat(app.eval("return s:len()")).containsExactly(1L);
  }

  @Test
  void aFullStoreRefusesInsertsButNotDeletes() {
    app.store.setMemoryPolicy(MemoryPolicy.of(1, EvictionPolicy.NOEVICTION));
    assertThatThrownBy(() -> app.eval("s:insert{2}")).hasMessageContaining("maxmemory");
    assertThat(app.eval("s:delete{1} return s:len()")).containsExactly(0L);
  }

  @Test
  void oneTransactionStopsGrowingAtTheLimit() {
    app.store.setMemoryPolicy(MemoryPolicy.of(2 << 20, EvictionPolicy.NOEVICTION));
    String fill = "for id = 2, 10000 do s:insert{id, ('x'):rep(1000)} end";
    assertThatThrownBy(() -> app.eval("box.atomic(function() " + fill + " end)"))
        .hasMessageContaining("maxmemory");
    assertThat(app.eval("return s:len()")).containsExactly(1L);
  }

  @Test
  void whoeverJoinsAFiberWaitsForWhatItHasSeen() {
    journal.hold();
    var writing = app.send("s:insert{2}");
    app.eval(
        """
        local child = require('fiber').new(s.get, s, 2)
        child:set_joinable(true)
        return child:join()
        """);
    assertThat(app.lastPosition).isGreaterThan(journal.safePosition());
    journal.release();
    writing.join();
  }

  private static final class SlowJournal implements Journal {
    volatile boolean isBacklogged;
    volatile String failure;

    private final List<Runnable> waiting = new ArrayList<>();
    private long appended;
    private long heldAt = Long.MAX_VALUE;

    synchronized void hold() {
      heldAt = appended;
    }

    synchronized void release() {
      heldAt = Long.MAX_VALUE;
      waiting.forEach(Runnable::run);
      waiting.clear();
    }

    @Override
    public synchronized long append(long timeMillis, EffectBuffer effects) {
      return ++appended;
    }

    @Override
    public synchronized long safePosition() {
      return Math.min(appended, heldAt);
    }

    @Override
    public synchronized void whenSafe(long position, Runnable action) {
      if (position <= safePosition()) {
        action.run();
      } else {
        waiting.add(action);
      }
    }

    @Override
    public boolean isBacklogged() {
      return isBacklogged;
    }

    @Override
    public String failure() {
      return failure;
    }
  }
}
