package io.santoku.sql.run;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import io.santoku.sql.Sql;
import io.santoku.sql.runtime.Limits;
import io.santoku.sql.runtime.SqlSession;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A store's SQL, as the doors share it. It reads no catalog and starts no thread until it is used.
/// Thread-safe.
public final class SqlService implements AutoCloseable {
  /// Gives the store's catalog, which the first call loads in the caller's dynamic transaction.
  public interface Loader {
    Catalog load(Transaction transaction);
  }

  private static final int MAX_QUICK_TEXT_CHARS = 1024;

  /// By then the parser's classes are loaded, and its commonest decisions cached.
  private static final int WARM_UP_STATEMENTS = 32;

  private record Opened(Catalog catalog, Sql sql) {}

  private final Loader loader;
  private final Supplier<Limits> limits;
  private final SqlThreads threads;

  /// Apart, or the home's threads could all be waiting for answers that need one of them.
  private final SqlThreads threadsForNodes;

  private final boolean isHome;
  private final AtomicLong compiledOnThreads = new AtomicLong();
  private volatile @Nullable Opened opened;
  private volatile @Nullable Shards shards;
  private volatile boolean isStopping;

  public SqlService(Store store, Loader loader, Supplier<Limits> limits) {
    this.loader = loader;
    this.limits = limits;
    this.threads = new SqlThreads(store);
    this.threadsForNodes = new SqlThreads(store);
    Shard place = store.shard();
    this.isHome = place != null && place.isHome();
  }

  public boolean isOpen() {
    return opened != null;
  }

  /// For a dynamic transaction, of which only one runs at a time.
  public void open(Transaction transaction) {
    if (opened == null) {
      Catalog catalog = loader.load(transaction);
      opened = new Opened(catalog, new Sql(catalog, limits));
    }
  }

  /// Only once it is open.
  public Sql sql() {
    return Objects.requireNonNull(opened).sql;
  }

  /// Only once it is open.
  public Catalog catalog() {
    return Objects.requireNonNull(opened).catalog;
  }

  /// The result never completes exceptionally. It throws if too many statements are waiting.
  public CompletableFuture<Outcome> submit(Job job) {
    return submit(job, threads);
  }

  /// Whether its store is a cluster's home, which has the schema and none of the rows.
  public boolean isHome() {
    return isHome;
  }

  public void setShards(Shards cluster) {
    shards = cluster;
  }

  /// Only at a cluster's home.
  public Shards shards() {
    Shards cluster = shards;
    if (cluster == null) {
      throw notFormed();
    }
    return cluster;
  }

  /// As [#submit], for what another node has [sent][Shards#call].
  public CompletableFuture<ShardAnswer> answer(
      byte[] request, BiFunction<Identity, SqlSession, Requester> requesters) {
    ShardRequest sent = ShardRequest.decode(request);
    Requester requester = requesters.apply(sent.identity(), sent.session());
    var reply = new ShardReply();
    return submit(
            new Job(requester, sent.text(), _ -> sent.parameters(), reply, sent), threadsForNodes)
        .thenApply(outcome -> new ShardAnswer(outcome, reply));
  }

  public void checkRunning() {
    if (isStopping) {
      throw ErrorCode.SQL_EXECUTE.with("the server is shutting down");
    }
  }

  /// Makes every statement fail soon, and does not wait for that.
  public void stop() {
    isStopping = true;
  }

  /// Call it once no script or procedure can hold a lock.
  @Override
  public void close() {
    stop();
    threads.close();
    threadsForNodes.close();
  }

  static BoxException notFormed() {
    return ErrorCode.SQL_EXECUTE.with("the cluster has yet to form");
  }

  boolean isStopping() {
    return isStopping;
  }

  Limits limits() {
    return limits.get();
  }

  boolean compilesQuickly(String text) {
    return text.length() <= MAX_QUICK_TEXT_CHARS && compiledOnThreads.get() >= WARM_UP_STATEMENTS;
  }

  Prepared prepareOnThread(String text) {
    Prepared statement = sql().prepare(text);
    compiledOnThreads.incrementAndGet();
    return statement;
  }

  private CompletableFuture<Outcome> submit(Job job, SqlThreads pool) {
    var outcome = new CompletableFuture<Outcome>();
    pool.execute(transaction -> outcome.complete(new LongRun(this, job, transaction).run()));
    return outcome;
  }
}
