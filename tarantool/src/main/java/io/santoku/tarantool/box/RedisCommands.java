package io.santoku.tarantool.box;

import io.santoku.engine.Transaction;
import io.santoku.lua.LuaStack;
import io.santoku.network.user.User;
import org.jspecify.annotations.Nullable;

/// Redis's commands, as `redis.call` needs them. Only the application's thread calls it, and a
/// command's words are the whole of the stack.
public interface RedisCommands extends AutoCloseable {
  /// Asked once, for the first command.
  interface Source {
    RedisCommands open(Transaction transaction, LuaStack stack);
  }

  /// Call it first, even before the transaction has begun. Returns whether the command writes.
  boolean prepare(LuaStack stack);

  /// That of the command's keys, or a negative number unless they have exactly one.
  int slotOf(LuaStack stack);

  /// Pushes the reply and returns one, or else nil and an error and returns two.
  ///
  /// @param user null for one who has yet to log in
  /// @param foundRoom whether the store had room when the transaction began
  int run(
      LuaStack stack, @Nullable User user, int database, boolean mayBeUndone, boolean foundRoom);

  /// As the last command has left it.
  int database();

  void committedAt(long position);

  @Override
  void close();
}
