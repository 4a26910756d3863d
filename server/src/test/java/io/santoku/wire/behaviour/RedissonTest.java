package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryCreatedListener;
import org.redisson.api.map.event.EntryEvent;
import org.redisson.api.map.event.EntryExpiredListener;
import org.redisson.api.map.event.EntryRemovedListener;
import org.redisson.api.map.event.EntryUpdatedListener;
import org.redisson.config.Config;
import org.redisson.config.Protocol;

/// Redisson's objects are Lua scripts that pack values with `struct`, and wake clients by Pub/Sub.
@ParameterizedClass
@EnumSource(Protocol.class)
class RedissonTest {
  private static final int THREADS_PER_CLIENT = 3;

  @Parameter Protocol protocol;
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private RedissonClient ann;
  private RedissonClient bob;

  @BeforeEach
  void connect() {
    ann = newClient();
    bob = newClient();
  }

  @AfterEach
  void disconnect() {
    ann.shutdown();
    bob.shutdown();
  }

  @Test
  void aContendedLockAdmitsOneHolderAtATime() throws Exception {
    assertGuardsACounter(client -> client.getLock("lock"));
  }

  @Test
  void aContendedFairLockAdmitsOneHolderAtATime() throws Exception {
    assertGuardsACounter(client -> client.getFairLock("lock"));
  }

  @Test
  void aLockIsReentrantAndOnlyItsHolderReleasesIt() {
    RLock held = ann.getLock("lock");
    assertThat(held.tryLock()).isTrue();
    assertThat(held.tryLock()).isTrue();
    held.unlock();

    assertThat(bob.getLock("lock").tryLock()).isFalse();
    assertThatThrownBy(bob.getLock("lock")::unlock)
        .isInstanceOf(IllegalMonitorStateException.class);
    held.unlock();
    assertThat(bob.getLock("lock").tryLock()).isTrue();
  }

  @Test
  void anAbandonedLockPassesOnWhenItsLeaseEnds() throws InterruptedException {
    ann.getLock("lock").lock(200, MILLISECONDS);

    assertThat(bob.getLock("lock").tryLock(30, SECONDS)).isTrue();
    assertThat(ann.getLock("lock").isHeldByCurrentThread()).isFalse();
  }

  @Test
  void readersShareALockAndKeepAWriterOut() {
    RLock annReads = ann.getReadWriteLock("lock").readLock();
    RLock bobReads = bob.getReadWriteLock("lock").readLock();
    RLock bobWrites = bob.getReadWriteLock("lock").writeLock();

    assertThat(annReads.tryLock()).isTrue();
    assertThat(bobReads.tryLock()).isTrue();
    bobReads.unlock();
    assertThat(bobWrites.tryLock()).isFalse();
    annReads.unlock();
    assertThat(bobWrites.tryLock()).isTrue();
  }

  @Test
  void aRateLimiterGrantsExactlyItsPermitsAmongAllClients() throws Exception {
    ann.getRateLimiter("api").trySetRate(RateType.OVERALL, 25, Duration.ofHours(1));

    List<Boolean> granted = repeatOnEveryThread(10, c -> c.getRateLimiter("api").tryAcquire());

    assertThat(granted).filteredOn(Boolean::booleanValue).hasSize(25);
    assertThat(bob.getRateLimiter("api").availablePermits()).isZero();
  }

  @Test
  void aRateLimiterGetsItsPermitsBackAfterTheInterval() {
    ann.getRateLimiter("api").trySetRate(RateType.OVERALL, 3, Duration.ofMillis(300));
    ann.getRateLimiter("api").acquire(3);

    assertThat(bob.getRateLimiter("api").tryAcquire(3, Duration.ofSeconds(30))).isTrue();
  }

  @Test
  void aMapCacheTellsAnotherClientOfEachChangeAndExpiry() {
    Queue<String> heard = new ConcurrentLinkedQueue<>();
    RMapCache<String, String> watched = bob.getMapCache("cache");
    watched.addListener((EntryCreatedListener<String, String>) e -> heard.add(describe(e)));
    watched.addListener((EntryUpdatedListener<String, String>) e -> heard.add(describe(e)));
    watched.addListener((EntryRemovedListener<String, String>) e -> heard.add(describe(e)));
    watched.addListener((EntryExpiredListener<String, String>) e -> heard.add(describe(e)));

    RMapCache<String, String> cache = ann.getMapCache("cache");
    cache.put("brief", "三徳", 100, MILLISECONDS);
    cache.put("lasting", "old", 1, HOURS);
    cache.put("lasting", "new", 1, HOURS);
    cache.put("unwanted", "v");
    cache.remove("unwanted");

    eventually(() ->
        assertThat(heard)
            .containsExactlyInAnyOrder(
                "CREATED brief 三徳",
                "CREATED lasting old",
                "UPDATED lasting new",
                "CREATED unwanted v",
                "REMOVED unwanted v",
                "EXPIRED brief 三徳"));
    assertThat(watched.readAllMap()).containsOnlyKeys("lasting").containsValue("new");
    assertThat(watched.remainTimeToLive("lasting")).isBetween(3_000_000L, 3_600_000L);
  }

  /// The counter is read and written in two steps, so a second holder would lose an update.
  private void assertGuardsACounter(Function<RedissonClient, RLock> lockOf) throws Exception {
    List<Long> seen =
        repeatOnEveryThread(
            10,
            client -> {
              RLock lock = lockOf.apply(client);
              RAtomicLong counter = client.getAtomicLong("counter");
              lock.lock();
              try {
                long value = counter.get();
                counter.set(value + 1);
                return value;
              } finally {
                lock.unlock();
              }
            });

    assertThat(seen).doesNotHaveDuplicates();
    assertThat(ann.getAtomicLong("counter").get()).isEqualTo(2 * THREADS_PER_CLIENT * 10);
    assertThat(lockOf.apply(ann).isLocked()).isFalse();
  }

  private <T> List<T> repeatOnEveryThread(int times, Function<RedissonClient, T> action)
      throws Exception {
    var running = new ArrayList<Future<List<T>>>();
    for (int i = 0; i < THREADS_PER_CLIENT; i++) {
      for (RedissonClient client : List.of(ann, bob)) {
        running.add(
            threads.submit(
                () -> Stream.generate(() -> action.apply(client)).limit(times).toList()));
      }
    }
    var results = new ArrayList<T>();
    for (Future<List<T>> thread : running) {
      results.addAll(thread.get());
    }
    return results;
  }

  private static String describe(EntryEvent<String, String> event) {
    boolean removed = event.getType() == EntryEvent.Type.REMOVED;
    String value = removed ? event.getOldValue() : event.getValue();
    return event.getType() + " " + event.getKey() + " " + value;
  }

  private RedissonClient newClient() {
    var config = new Config().setProtocol(protocol).setNettyThreads(2);
    // Clients sweep a map cache themselves, at first after this many seconds.
    config.setMinCleanUpDelay(1);
    config
        .useSingleServer()
        .setAddress("redis://127.0.0.1:" + server.port())
        .setConnectionMinimumIdleSize(2)
        .setTimeout(30_000);
    return Redisson.create(config);
  }
}
