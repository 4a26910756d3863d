package io.santoku.tarantool.box;

import io.santoku.engine.Transaction;
import io.santoku.lua.HostFunction;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Environment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The host functions of `redis.lua`.
///
/// A command runs as whoever logged in. `su` and `setuid` do not count, nor does being `admin`:
/// anyone with `super` can have those, and they would be a way round the ACL.
public final class RedisFunctions implements AutoCloseable {
  private static final int SUCCEEDED = 1;

  private final Users users;
  private final RedisCommands.Source source;

  /// Not one of the server's, so that no change of the ACL touches it.
  private final User application = new Users().defaultUser();

  private @Nullable RedisCommands commands;

  public RedisFunctions(Users users, RedisCommands.Source source) {
    this.users = users;
    this.source = source;
  }

  Map<String, HostFunction> functions(Environment environment, TransactionFunctions transactions) {
    return Map.of(
        "prepare_command",
            stack -> {
              stack.push(commands(environment).prepare(stack));
              return 1;
            },
        "slot_of_command",
            stack -> {
              stack.push(commands(environment).slotOf(stack));
              return 1;
            },
        "run_clients_command",
            stack -> run(environment, transactions, userOf(environment.caller())),
        "run_own_command",
            stack -> {
              Caller caller = environment.caller();
              return run(
                  environment, transactions, caller.isApplication() ? application : userOf(caller));
            });
  }

  @Override
  public void close() {
    if (commands != null) {
      commands.close();
    }
  }

  private int run(Environment environment, TransactionFunctions transactions, @Nullable User user) {
    RedisCommands open = commands(environment);
    Transaction transaction = environment.transaction();
    Transaction.Savepoint before = transactions.hasStarted() ? transaction.savepoint() : null;
    int results =
        open.run(
            environment.stack(),
            user,
            environment.database(),
            before != null,
            environment.foundRoom());
    environment.setDatabase(open.database());
    if (before != null && results != SUCCEEDED) {
      transaction.rollBackTo(before);
    }
    return results;
  }

  private @Nullable User userOf(Caller caller) {
    return caller.user() != null || users.requiresLogin() ? caller.user() : users.defaultUser();
  }

  private RedisCommands commands(Environment environment) {
    if (commands == null) {
      commands = source.open(environment.transaction(), environment.stack());
      environment.afterCommit(commands::committedAt);
    }
    return commands;
  }
}
