package io.santoku.tarantool.app;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.SpaceHooks;
import io.santoku.engine.space.Spaces;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;

/// What an [Application.Extension] works with, only ever on the application's thread.
public final class Environment {
  private final Scheduler scheduler;
  private final Catalog catalog;
  private final Bridge bridge;
  private final Turn turn;

  Environment(Scheduler scheduler, Catalog catalog, Bridge bridge, Turn turn) {
    this.scheduler = scheduler;
    this.catalog = catalog;
    this.bridge = bridge;
    this.turn = turn;
  }

  /// Runs the trusted resource `name.lua` beside a class, as `local import, host = ...`.
  ///
  /// `import` runs another resource once, from beside that class or else from this package, and
  /// gives its result. `host` has the functions, here and in what it imports from the same place. A
  /// [BoxException] that one of them throws is raised in Lua, by way of `errors.lua`.
  public void install(Class<?> neighbour, String name, Map<String, HostFunction> functions) {
    bridge.install(neighbour, name, functions);
    bridge.stack.pop(1);
  }

  public Catalog catalog() {
    return catalog;
  }

  /// With the running fiber's rights, in a dynamic transaction that begins now if it has not yet,
  /// and is committed when the fiber yields or ends. Do not keep it.
  public Spaces spaces() {
    return turn.enter(scheduler.running().effectiveUserId);
  }

  /// That of [#spaces].
  public Transaction transaction() {
    spaces();
    return turn.transaction;
  }

  public Caller caller() {
    return scheduler.running().caller;
  }

  /// The caller's, unless `setuid` or `box.session.su` has changed it.
  public int effectiveUserId() {
    return scheduler.running().effectiveUserId;
  }

  /// For a long host function: throws once the running fiber has to stop.
  public void checkTime() {
    scheduler.checkTime();
  }

  /// For a host function that `tasks.run` calls: has the running fiber wait for an outcome.
  public void await(CompletableFuture<byte[]> task) {
    new Tasks(scheduler).follow(task);
  }

  public void setHooks(SpaceHooks hooks) {
    turn.spaces.setHooks(hooks);
  }

  /// Throws a [BoxException] if the disk has failed, or `maxmemory` has been reached. It is cheap
  /// enough for every write.
  public void admitWrite(boolean needsMemory) {
    spaces();
    turn.admitWrite(needsMemory);
  }

  /// The hook runs just before every commit, even that of a fiber that was stopped and ran no more
  /// Lua. It is the place to roll back what is still open, and must not throw or call Lua.
  public void beforeCommit(Runnable hook) {
    turn.endHooks.add(hook);
  }

  /// The hook is given the position that must be safe before what was committed is revealed.
  public void afterCommit(LongConsumer hook) {
    turn.commitHooks.add(hook);
  }

  /// Whether the store had room, if need be by eviction, when the running transaction began.
  public boolean foundRoom() {
    return turn.foundRoom();
  }

  /// The one that the running fiber's Redis commands use.
  public int database() {
    return scheduler.running().database;
  }

  public void setDatabase(int database) {
    scheduler.running().database = database;
  }

  /// The stack of the coroutine that called the running host function.
  public LuaStack stack() {
    return bridge.stack;
  }

  /// From a host function, calls the Lua function beneath its arguments on the [#stack]. That
  /// cannot yield. Its error is thrown as a [BoxException], which becomes the very same Lua value
  /// again if the host function lets it pass.
  public void callLua(int arguments, int results) {
    bridge.callLua(arguments, results);
  }
}
