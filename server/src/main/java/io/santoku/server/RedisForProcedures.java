package io.santoku.server;

import io.santoku.lua.LuaStack;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.script.ProcedureCommands;
import io.santoku.tarantool.box.RedisCommands;
import io.santoku.tarantool.box.RedisFunctions;
import org.jspecify.annotations.Nullable;

/// The Redis door's commands, as the application sees them.
record RedisForProcedures(ProcedureCommands commands) implements RedisCommands {
  static RedisFunctions functions(RedisDoor door, Users users) {
    return new RedisFunctions(
        users,
        (transaction, stack) -> new RedisForProcedures(door.commandsFor(transaction, stack)));
  }

  @Override
  public boolean prepare(LuaStack stack) {
    return commands.prepare(stack);
  }

  @Override
  public int slotOf(LuaStack stack) {
    return commands.slotOf(stack);
  }

  @Override
  public int run(
      LuaStack stack, @Nullable User user, int database, boolean mayBeUndone, boolean foundRoom) {
    return commands.run(stack, user, database, mayBeUndone, foundRoom);
  }

  @Override
  public int database() {
    return commands.database();
  }

  @Override
  public void committedAt(long position) {
    commands.committedAt(position);
  }

  @Override
  public void close() {
    commands.close();
  }
}
