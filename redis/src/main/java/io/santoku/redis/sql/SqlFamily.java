package io.santoku.redis.sql;

import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.Locking;
import java.util.List;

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
}
