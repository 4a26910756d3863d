package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.engine.Store;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Counting, emptying and swapping whole databases.
public final class DatabaseCommands {
  public static final List<Command> ALL =
      List.of(
          whole("DBSIZE", "Counts the keys of the database.")
              .arity(1)
              .flags(READONLY, FAST)
              .onEveryShard(Merge.SUM)
              .handledBy(
                  (call, _, reply) -> reply.integer(call.databases().size(call.client().database))),
          whole("FLUSHDB [ASYNC|SYNC]", "Empties the database.")
              .arity(-1)
              .flags(WRITE)
              .categories(Category.DANGEROUS)
              .onEveryShard(Merge.STATUS)
              .handledBy(DatabaseCommands::flush),
          whole("FLUSHALL [ASYNC|SYNC]", "Empties every database.")
              .arity(-1)
              .flags(WRITE)
              .categories(Category.DANGEROUS)
              .traits(Trait.OTHER_DATABASES)
              .onEveryShard(Merge.STATUS)
              .handledBy(DatabaseCommands::flushAll),
          whole("SWAPDB index1 index2", "Exchanges the contents of two databases.")
              .arity(3)
              .flags(WRITE, FAST)
              .categories(Category.DANGEROUS)
              .traits(Trait.OTHER_DATABASES)
              .handledBy(DatabaseCommands::swap));

  private DatabaseCommands() {}

  private static CommandBuilder whole(String usage, String summary) {
    return SERVER.command(usage, summary).categories(Category.KEYSPACE).locking(Locking.EVERYTHING);
  }

  private static void flush(Call call, Request arguments, Reply reply) {
    checkFlushMode(arguments);
    call.databases().flush(call.client().database);
    reply.ok();
  }

  private static void flushAll(Call call, Request arguments, Reply reply) {
    checkFlushMode(arguments);
    for (int database = 0; database < call.server().store().databaseCount(); database++) {
      call.databases().flush(database);
    }
    reply.ok();
  }

  /// The modes do not differ: the keys are gone at once, and their memory soon after.
  private static void checkFlushMode(Request arguments) {
    if (arguments.count() > 2
        || (arguments.count() == 2 && !arguments.is(1, "async") && !arguments.is(1, "sync"))) {
      throw ErrorReply.syntax();
    }
  }

  private static void swap(Call call, Request arguments, Reply reply) {
    call.refuseInCluster("ERR SWAPDB is not allowed in cluster mode");
    long first = index(arguments, 1, "ERR invalid first DB index");
    long second = index(arguments, 2, "ERR invalid second DB index");
    int one = call.checkDatabase(first);
    int other = call.checkDatabase(second);
    Store store = call.server().store();
    if (store.isDurable(one) != store.isDurable(other)) {
      throw new ErrorReply(
          "ERR a durable database cannot be swapped with one that is not (see db-durable)");
    }
    call.databases().swap(one, other);
    reply.ok();
  }

  private static long index(Request arguments, int argument, String error) {
    return Counts.between(Integer.MIN_VALUE, Integer.MAX_VALUE, arguments, argument, error);
  }
}
