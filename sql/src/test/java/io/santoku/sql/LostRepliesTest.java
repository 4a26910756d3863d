package io.santoku.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ddl.Dialect;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Job;
import io.santoku.sql.run.Requester;
import io.santoku.sql.run.Results;
import io.santoku.sql.run.ResultsRoute;
import io.santoku.sql.run.ShardAnswer;
import io.santoku.sql.run.Shards;
import io.santoku.sql.run.SqlService;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.Remote;
import io.santoku.sql.runtime.SqlSession;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// A cluster's home, whose shards do not answer as they should.
class LostRepliesTest {
  private final Engine engine = new Engine(InstantSource.system());
  private final Store store = engine.openStore(Shard.home(), new Unheld());
  private final Catalog catalog = new Catalog(store, engine.allocator());
  private final SqlSession session = new SqlSession();
  private final SqlService service =
      new SqlService(store, _ -> catalog, () -> new Limits(0, 1 << 20));

  /// For each call, whether it may be repeated.
  private final List<Boolean> calls = new CopyOnWriteArrayList<>();

  private volatile Supplier<CompletableFuture<byte[]>> replies = CompletableFuture::new;

  @BeforeEach
  void createTable() {
    catalog.setDialect(new Dialect());
    catalog.load();
    service.setShards(new Faulty());
    try (Transaction transaction = store.newTransaction();
        var spaces = new Spaces(catalog, transaction)) {
      transaction.beginDynamic();
      service.open(transaction);
      new ResultsRoute(session, new Ignored()) {}.run(
          service.sql(),
          service.sql().prepare("CREATE TABLE t (id INT PRIMARY KEY)"),
          spaces,
          _ -> new Object[0]);
      transaction.commit();
    }
  }

  @AfterEach
  void close() {
    service.close();
    engine.close();
  }

  @Test
  void aWriteThatMayHaveRunIsSentOnceAndSaysSo() {
    replies = () -> CompletableFuture.failedFuture(new Shards.NoReply("the link broke", true));
    assertThat(errorOf("INSERT INTO t VALUES (1)"))
        .contains("outcome", "unknown", "the link broke");
    assertThat(errorOf("DROP TABLE t")).contains("unknown");
    assertThat(errorOf("SELECT * FROM t WHERE id = 1")).contains("no effect");
    assertThat(calls).containsExactly(false, false, true);
  }

  @Test
  void aWriteThatCannotHaveRunSaysThat() {
    replies = () -> CompletableFuture.failedFuture(new Shards.NoReply("no leader", false));
    assertThat(errorOf("DELETE FROM t WHERE id = 1")).contains("no effect", "no leader");
  }

  @Test
  void aWriteIsSentAgainOnlyWhileItsShardHasAnotherSchema() {
    replies =
        () ->
            CompletableFuture.completedFuture(
                ShardAnswer.failure(
                    calls.size() < 3 ? Remote.otherSchema() : ErrorCode.SQL_EXECUTE.with("wrong")));
    assertThat(errorOf("INSERT INTO t VALUES (1)")).endsWith("wrong");
    assertThat(calls).hasSize(3);
  }

  @Test
  void aShutdownLeavesAWriteUnderWayUnknown() {
    replies =
        () -> {
          service.stop();
          return new CompletableFuture<>();
        };
    assertThat(errorOf("INSERT INTO t VALUES (1)")).contains("unknown", "shutting down");
  }

  private String errorOf(String statement) {
    var job = new Job(new Administrator(), statement, _ -> new Object[0], new Ignored());
    return Objects.requireNonNull(service.submit(job).join().error()).text();
  }

  private final class Faulty implements Shards {
    @Override
    public int count() {
      return 4;
    }

    @Override
    public CompletableFuture<byte[]> call(
        int shard, byte[] request, boolean isRepeatable, Duration timeout) {
      calls.add(isRepeatable);
      return replies.get();
    }

    @Override
    public Requester requester(Identity identity, SqlSession given) {
      return new Administrator();
    }
  }

  private final class Administrator implements Requester {
    @Override
    public SqlSession session() {
      return session;
    }

    @Override
    public Identity identity() {
      return new Identity(Identity.Kind.APPLICATION, SystemSpaces.ADMIN, null, 0, "");
    }

    @Override
    public SpaceAccess knownAccess(Schema schema) {
      return SpaceAccess.UNRESTRICTED;
    }

    @Override
    public SpaceAccess access(Spaces spaces) {
      return SpaceAccess.UNRESTRICTED;
    }

    @Override
    public boolean isPaused(boolean writes) {
      return false;
    }

    @Override
    public boolean hasLeft() {
      return false;
    }

    @Override
    public boolean hasStoppedSending() {
      return false;
    }

    @Override
    public @Nullable ApplicationLane application() {
      return null;
    }
  }

  private static final class Ignored implements Results {
    @Override
    public void begin(Prepared statement) {}

    @Override
    public int add(@Nullable Object[] row) {
      return 0;
    }

    @Override
    public void end(Execution execution) {}
  }

  /// Everything in it is safe at once.
  private static final class Unheld implements Journal {
    @Override
    public long append(long timeMillis, EffectBuffer effects) {
      return 1;
    }

    @Override
    public long safePosition() {
      return 1;
    }

    @Override
    public void whenSafe(long position, Runnable action) {
      action.run();
    }
  }
}
