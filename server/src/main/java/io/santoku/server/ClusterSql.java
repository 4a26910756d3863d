package io.santoku.server;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Undelivered;
import io.santoku.network.user.Users;
import io.santoku.redis.RedisDoor;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Outcome;
import io.santoku.sql.run.Requester;
import io.santoku.sql.run.ShardAnswer;
import io.santoku.sql.run.Shards;
import io.santoku.sql.runtime.SqlSession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Carries SQL from this node's home store to the leaders, and runs what other nodes send here.
final class ClusterSql implements Shards {
  private static final String SERVICE = "sql";

  /// One of the node's stores.
  record Site(SpaceService spaces, RedisDoor redis) {}

  private final Routing routing;
  private final Users users;
  private final Site home;
  private final IntFunction<@Nullable Site> shards;

  private ClusterSql(Routing routing, Users users, Site home, IntFunction<@Nullable Site> shards) {
    this.routing = routing;
    this.users = users;
    this.home = home;
    this.shards = shards;
  }

  static void start(Routing routing, Users users, Site home, IntFunction<@Nullable Site> shards) {
    var sql = new ClusterSql(routing, users, home, shards);
    routing.calls().handle(SERVICE, sql::answer);
    home.spaces.sql().setShards(sql);
  }

  @Override
  public int count() {
    return routing.cluster().topology().shards().size();
  }

  @Override
  public CompletableFuture<byte[]> call(
      int shard, byte[] request, boolean isRepeatable, Duration timeout) {
    return routing
        .calls()
        .call(shard, SERVICE, request, isRepeatable, timeout)
        .exceptionally(failure -> {
          throw failure instanceof Undelivered why
              ? new NoReply(why.getMessage(), why.mayHaveRun())
              : new NoReply(failure.getMessage(), true);
        });
  }

  @Override
  public Requester requester(Identity identity, SqlSession session) {
    return new DistantRequester(home, users, identity, session);
  }

  private CompletableFuture<byte[]> answer(int shard, byte[] request) {
    Site site = shard == Shard.HOME ? home : shards.apply(shard);
    Journal journal = site == null ? null : site.spaces.catalog().store().journal();
    long arrival = journal == null ? 0 : journal.readPosition();
    if (site == null || journal == null || arrival == 0) {
      throw notLeading(false);
    }
    try {
      return site.spaces
          .sql()
          .answer(request, (who, session) -> new DistantRequester(site, users, who, session))
          .thenCompose(answer ->
              whenSafe(journal, arrival, answer.outcome()).thenApply(_ -> answer.reply()));
    } catch (BoxException refusal) {
      return CompletableFuture.completedFuture(ShardAnswer.failure(refusal));
    }
  }

  /// Even a statement that has only read, or has failed, counts only if this node still led at its
  /// `arrival`.
  private static CompletableFuture<?> whenSafe(Journal journal, long arrival, Outcome outcome) {
    BoxException error = outcome.error();
    if (error != null
        && (error.code() == ErrorCode.READONLY.number()
            || error.code() == ErrorCode.LOADING.number())) {
      throw notLeading(false);
    }
    long position = Math.max(arrival, outcome.position());
    var safe = new CompletableFuture<Boolean>();
    journal.whenSafe(position, () -> safe.complete(!journal.isInDoubt(position)));
    return safe.thenAccept(isCertain -> {
      if (!isCertain) {
        throw notLeading(true);
      }
    });
  }

  private static Undelivered notLeading(boolean mayHaveRun) {
    return new Undelivered("the shard's leader has changed", mayHaveRun);
  }
}
