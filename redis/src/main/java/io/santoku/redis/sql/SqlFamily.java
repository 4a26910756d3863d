package io.santoku.redis.sql;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.network.routing.Routing;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.Request;
import io.santoku.sql.run.PinnedShard;
import java.util.List;
import java.util.OptionalInt;

/// The command `SQL`. What a statement may do is judged table by table, as a script's is command by
/// command.
public final class SqlFamily {
  public static final List<Command> ALL =
      List.of(
          Group.SQL
              .command("SQL statement [parameter...]", "Runs a SQL statement.")
              .arity(-2)
              .categories(Category.DANGEROUS)
              .locking(Locking.OWN)
              .handledBy((call, arguments, reply) ->
                  call.local(SqlCommand.class, SqlCommand::new).run(arguments, reply)));

  private SqlFamily() {}

  /// In a cluster, a slot of the shard that a queued statement is pinned to, or [Slots#NONE].
  public static int slotOf(Request request, ServerState server) {
    Routing routing = server.host().routing();
    int count = routing == null ? 0 : routing.cluster().topology().shards().size();
    if (count == 0 || request.length(1) > PinnedShard.MAX_TEXT_BYTES) {
      return Slots.NONE;
    }
    OptionalInt shard =
        PinnedShard.of(server.host().sql(), request.bytes(1), new TextParameters(request), count);
    return shard.isPresent() ? new Shard(shard.getAsInt(), count).firstSlot() : Slots.NONE;
  }
}
