package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.Consumer;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScanStream;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.SslOptions;
import io.lettuce.core.TransactionResult;
import io.lettuce.core.XGroupCreateArgs;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.api.reactive.ChannelMessage;
import io.lettuce.core.support.AsyncConnectionPoolSupport;
import io.lettuce.core.support.AsyncPool;
import io.lettuce.core.support.BoundedPoolConfig;
import io.lettuce.core.support.ConnectionPoolSupport;
import io.santoku.wire.Route;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Each of Lettuce's three APIs, on one shared connection and on a pool, by every route.
@ParameterizedClass(name = "{0}, {1}")
@MethodSource("ways")
class LettuceTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int WORKERS = 4;
  private static final int JOBS = 100;
  private static final List<String> ALL_JOBS =
      IntStream.range(0, JOBS).mapToObj(id -> "job:" + id).toList();

  @Parameter(0)
  Route route;

  @Parameter(1)
  ProtocolVersion protocol;

  @AutoClose private Route.Destination destination;
  @AutoClose private final RedisClient lettuce = RedisClient.create();
  private StatefulRedisConnection<String, String> shared;
  private RedisCommands<String, String> redis;

  static Stream<Arguments> ways() {
    return Stream.of(Route.values())
        .flatMap(route ->
            Stream.of(ProtocolVersion.values()).map(version -> Arguments.of(route, version)));
  }

  @BeforeEach
  void connect(@TempDir Path directory) {
    destination = route.start(directory, "requirepass secret");
    var options = ClientOptions.builder().protocolVersion(protocol);
    if (route == Route.TLS) {
      options.sslOptions(
          SslOptions.builder()
              .trustManager(destination.authority().asTrustManager())
              .keyManager(destination.client().asKeyManager())
              .build());
    }
    lettuce.setOptions(options.build());
    shared = lettuce.connect(address("secret"));
    redis = shared.sync();
  }

  @Test
  void theHandshakeSetsProtocolNameAndDatabase() {
    assertThat(redis.clientInfo())
        .contains(" name=shop ", " db=3 ", " lib-name=Lettuce ")
        .contains(protocol == ProtocolVersion.RESP3 ? " resp=3 " : " resp=2 ");
  }

  @Test
  void aWrongPasswordFailsToConnect() {
    assertThatThrownBy(() -> lettuce.connect(address("guess")))
        .isInstanceOf(RedisConnectionException.class);
    // Lettuce sometimes loses the server's error when it comes quickly, so ask the server.
    assertThat(redis.info("stats")).contains("acl_access_denied_auth:1");
  }

  @Test
  void repliesOfEachTypeAreUnderstood() {
    assertThat(redis.set("k", "三徳", SetArgs.Builder.nx().ex(100))).isEqualTo("OK");
    assertThat(redis.get("k")).isEqualTo("三徳");
    assertThat(redis.get("missing")).isNull();
    assertThat(redis.ttl("k")).isBetween(1L, 100L);
    assertThat(redis.incrbyfloat("f", 1.5)).isEqualTo(1.5);
    assertThat(redis.configGet("databases")).containsExactly(entry("databases", "16"));
  }

  @Test
  void aPipelineIsAnsweredInOrder() {
    var connection = lettuce.connect(address("secret"));
    connection.setAutoFlushCommands(false);
    var counts = Stream.generate(() -> connection.async().incr("n")).limit(1000).toList();
    connection.flushCommands();

    assertThat(counts).map(count -> count.toCompletableFuture().join()).isSorted().endsWith(1000L);
  }

  @Test
  void aTransactionRunsUnlessAWatchedKeyChanged() {
    redis.watch("n");
    lettuce.connect(address("secret")).sync().set("n", "10");
    redis.multi();
    redis.incr("n");
    assertThat(redis.exec().wasDiscarded()).isTrue();

    redis.watch("n");
    redis.multi();
    redis.incr("n");
    assertThat(redis.exec()).containsExactly(11L);
  }

  @Test
  void theScanIteratorFindsEveryMatch() {
    Map<String, String> users =
        IntStream.range(0, 500).boxed().collect(Collectors.toMap(id -> "user:" + id, _ -> "v"));
    redis.mset(users);
    redis.set("other", "v");

    assertThat(ScanIterator.scan(redis, ScanArgs.Builder.matches("user:*")).stream())
        .hasSameElementsAs(users.keySet());
  }

  @Test
  void threadsShareOneConnectionToKeepALeaderboard() throws Exception {
    inParallel(() -> {
      for (int i = 0; i < JOBS; i++) {
        String player = "player:" + i % 3;
        redis.zincrby("scores", i % 3 + 1, player);
        redis.hincrby("games", player, 1);
      }
      return null;
    });

    assertThat(redis.zrevrangeWithScores("scores", 0, 0))
        .containsExactly(ScoredValue.just(WORKERS * 33 * 3, "player:2"));
    assertThat(redis.hget("games", "player:0")).isEqualTo(Integer.toString(WORKERS * 34));
  }

  @Test
  void pooledTransactionsRetryUntilNoUpdateIsLost() throws Exception {
    redis.set("balance", "0");
    try (var pool = syncPool()) {
      inParallel(() -> {
        for (int done = 0; done < JOBS / WORKERS; ) {
          try (var connection = pool.borrowObject()) {
            var own = connection.sync();
            own.watch("balance");
            String next = Long.toString(Long.parseLong(own.get("balance")) + 1);
            own.multi();
            own.set("balance", next);
            own.rpush("history", next);
            done += own.exec().wasDiscarded() ? 0 : 1;
          }
        }
        return null;
      });
    }

    assertThat(redis.lrange("history", 0, -1))
        .isEqualTo(IntStream.rangeClosed(1, JOBS).mapToObj(Integer::toString).toList());
  }

  @Test
  void aPooledConsumerBlocksOnAStreamWhileTheSharedConnectionAdds() throws Exception {
    redis.xgroupCreate(
        XReadArgs.StreamOffset.from("s", "0"), "g", XGroupCreateArgs.Builder.mkstream());
    try (var pool = syncPool();
        var threads = Executors.newSingleThreadExecutor()) {
      Future<List<String>> consumed = threads.submit(() -> consumeJobs(pool));
      awaitBlocked(1);

      ALL_JOBS.forEach(job -> redis.xadd("s", Map.of("job", job)));

      assertThat(consumed.get()).isEqualTo(ALL_JOBS);
    }
    assertThat(redis.xpending("s", "g").getCount()).isZero();
  }

  @Test
  void asyncCallersOfAScriptTakeNoMoreThanTheStock() {
    String take =
        "if tonumber(redis.call('GET', KEYS[1])) == 0 then return 0 end redis.call('DECR', KEYS[1]) return 1";
    var async = shared.async();
    redis.set("stock", "40");

    List<Long> taken =
        all(
                JOBS,
                () ->
                    async
                        .scriptLoad(take)
                        .thenCompose(
                            sha -> async.<Long>evalsha(sha, ScriptOutputType.INTEGER, "stock")))
            .join();

    assertThat(taken).filteredOn(count -> count == 1).hasSize(40);
    assertThat(redis.get("stock")).isEqualTo("0");
  }

  @Test
  void asyncWorkersOfAPoolBlockForAJobAndRecordItInATransaction() {
    try (var pool = asyncPool()) {
      var workers =
          all(
              WORKERS,
              () ->
                  pool.acquire()
                      .thenCompose(own ->
                          doOneJob(own.async())
                              .thenCompose(count -> pool.release(own).thenApply(_ -> count))));
      awaitBlocked(WORKERS);

      redis.rpush("queue", "a", "b", "c", "d");

      assertThat(workers.join()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }
    assertThat(redis.smembers("done")).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @Test
  void reactiveStreamsStoreScanAndLoadLargeValues() {
    var reactive = shared.reactive();
    String padding = "x".repeat(40_000);

    List<String> loaded =
        Flux.fromIterable(ALL_JOBS)
            .flatMap(job -> reactive.set(job, job + padding))
            .thenMany(ScanStream.scan(reactive, ScanArgs.Builder.matches("job:*").limit(7)))
            .flatMap(reactive::get)
            .map(value -> value.replace(padding, ""))
            .collectList()
            .block(PATIENCE);

    assertThat(loaded).containsExactlyInAnyOrderElementsOf(ALL_JOBS);
  }

  @Test
  void aReactiveSubscriberHearsMessagesInOrder() {
    var subscriber = lettuce.connectPubSub(address("secret")).reactive();
    var heard =
        subscriber
            .observeChannels()
            .map(ChannelMessage::getMessage)
            .take(JOBS)
            .collectList()
            .toFuture();

    subscriber
        .subscribe("news")
        .thenMany(Flux.fromIterable(ALL_JOBS))
        .concatMap(job -> shared.reactive().publish("news", job))
        .blockLast(PATIENCE);

    assertThat(heard.join()).isEqualTo(ALL_JOBS);
  }

  @Test
  void reactiveWorkersOfAPoolBlockForJobsAndRecordThemInTransactions() {
    try (var pool = asyncPool()) {
      Mono<TransactionResult> work =
          Mono.usingWhen(
              Mono.fromFuture(pool::acquire),
              connection -> {
                var own = connection.reactive();
                return own.brpop(PATIENCE.toSeconds(), "queue")
                    .map(KeyValue::getValue)
                    .flatMap(job ->
                        own.multi()
                            .doOnSuccess(_ -> {
                              // Their replies come only with that of EXEC.
                              own.sadd("done", job).subscribe();
                              own.incr("count").subscribe();
                            }))
                    .then(Mono.defer(own::exec));
              },
              connection -> Mono.fromFuture(pool.release(connection)));
      var counts =
          Flux.range(0, JOBS)
              .flatMap(_ -> work, WORKERS)
              .map(result -> result.<Long>get(1))
              .collectList()
              .toFuture();
      awaitBlocked(WORKERS);

      Flux.fromIterable(ALL_JOBS)
          .flatMap(job -> shared.reactive().lpush("queue", job))
          .blockLast(PATIENCE);

      assertThat(counts.join()).hasSize(JOBS).doesNotHaveDuplicates();
    }
    assertThat(redis.smembers("done")).hasSameElementsAs(ALL_JOBS);
  }

  /// Returns how many jobs are done.
  private static CompletionStage<Long> doOneJob(RedisAsyncCommands<String, String> own) {
    return own.blpop(PATIENCE.toSeconds(), "queue")
        .thenCompose(job -> {
          var _ = own.multi();
          var _ = own.sadd("done", job.getValue());
          var _ = own.incr("count");
          return own.exec();
        })
        .thenApply(results -> results.get(1));
  }

  @SuppressWarnings("unchecked") // Lettuce takes the offsets as generic varargs.
  private static List<String> consumeJobs(
      GenericObjectPool<StatefulRedisConnection<String, String>> pool) throws Exception {
    var jobs = new ArrayList<String>();
    while (jobs.size() < JOBS) {
      try (var connection = pool.borrowObject()) {
        var own = connection.sync();
        for (var message :
            own.xreadgroup(
                Consumer.from("g", "c"),
                XReadArgs.Builder.block(PATIENCE),
                XReadArgs.StreamOffset.lastConsumed("s"))) {
          jobs.add(message.getBody().get("job"));
          own.xack("s", "g", message.getId());
        }
      }
    }
    return jobs;
  }

  private GenericObjectPool<StatefulRedisConnection<String, String>> syncPool() {
    return ConnectionPoolSupport.createGenericObjectPool(
        () -> lettuce.connect(address("secret")), new GenericObjectPoolConfig<>());
  }

  private AsyncPool<StatefulRedisConnection<String, String>> asyncPool() {
    return AsyncConnectionPoolSupport.createBoundedObjectPool(
        () -> lettuce.connectAsync(StringCodec.UTF8, address("secret")),
        BoundedPoolConfig.create(),
        /* wrapConnections= */ false);
  }

  private void awaitBlocked(int clients) {
    eventually(
        () -> assertThat(redis.info("clients")).contains("blocked_clients:" + clients + "\r"));
  }

  private static void inParallel(Callable<Void> worker) throws Exception {
    try (var threads = Executors.newFixedThreadPool(WORKERS)) {
      for (Future<Void> outcome : threads.invokeAll(Collections.nCopies(WORKERS, worker))) {
        outcome.get();
      }
    }
  }

  private static <T> CompletableFuture<List<T>> all(int count, Supplier<CompletionStage<T>> task) {
    var started =
        Stream.generate(task).limit(count).map(CompletionStage::toCompletableFuture).toList();
    return CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
        .thenApply(_ -> started.stream().map(CompletableFuture::join).toList());
  }

  private RedisURI address(String password) {
    ServerUnderTest server = destination.server();
    RedisURI.Builder place =
        switch (route) {
          case TCP -> RedisURI.Builder.redis("127.0.0.1", server.port());
          case TLS -> RedisURI.Builder.redis("127.0.0.1", server.tlsPort()).withSsl(true);
          case UNIX_SOCKET -> RedisURI.Builder.socket(destination.socket().toString());
        };
    return place
        .withPassword(password.toCharArray())
        .withClientName("shop")
        .withDatabase(3)
        .build();
  }
}
