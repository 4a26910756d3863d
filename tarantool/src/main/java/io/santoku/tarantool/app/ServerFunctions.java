package io.santoku.tarantool.app;

import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import java.util.Map;
import java.util.Objects;

/// The host functions of `box.cfg`, `box.info` and `box.snapshot`.
final class ServerFunctions {
  private final Catalog catalog;
  private final Application.Host host;
  private final Turn turn;
  private final Watchdog watchdog;
  private final Tasks tasks;

  ServerFunctions(
      Catalog catalog, Application.Host host, Turn turn, Watchdog watchdog, Tasks tasks) {
    this.catalog = catalog;
    this.host = host;
    this.turn = turn;
    this.watchdog = watchdog;
    this.tasks = tasks;
  }

  Map<String, HostFunction> functions() {
    return Map.of(
        "setting", this::setting,
        "configure", this::configure,
        "listen", this::listen,
        "set_max_tuple_bytes", this::setMaxTupleBytes,
        "describe_server", this::describeServer,
        "snapshot", this::snapshot);
  }

  private int setting(LuaStack stack) {
    stack.pushUnicode(host.setting(stack.unicode(1)));
    return 1;
  }

  /// Takes the option of `box.cfg`, and then our setting and its value.
  private int configure(LuaStack stack) {
    // The home store's run of the file has made them, and an operator may have changed them since.
    if (catalog.isOfShard()) {
      return 0;
    }
    return change(stack.unicode(1), () -> host.configure(stack.unicode(2), stack.unicode(3)));
  }

  private int listen(LuaStack stack) {
    return change(
        "listen",
        () -> host.listen(stack.isTrue(1) ? stack.unicode(1) : null, (int) stack.number(2)));
  }

  private int change(String option, Runnable change) {
    // Turning the log on or off takes every lock. The fiber has just yielded, so it can have taken
    // its turn only to catch up with the schema.
    turn.end();
    try {
      watchdog.excuse(change);
      return 0;
    } catch (RuntimeException refusal) {
      throw ErrorCode.CFG.with(option, Objects.requireNonNullElse(refusal.getMessage(), refusal));
    }
  }

  private int setMaxTupleBytes(LuaStack stack) {
    catalog.setMaxTupleBytes((int) stack.number(1));
    return 0;
  }

  private int describeServer(LuaStack stack) {
    Row cluster = turn.enter(SystemSpaces.ADMIN).row(SystemSpaces.SCHEMA, 0, "cluster");
    Shard shard = catalog.store().shard();
    Journal journal = catalog.store().journal();
    stack.push(
        Messages.encode(
            Map.of(
                "uuid",
                cluster == null ? "" : cluster.text(1),
                "shard",
                shard == null ? Shard.HOME : shard.number(),
                "pid",
                ProcessHandle.current().pid(),
                "lsn",
                journal == null || !journal.isRecording() ? 0 : journal.safePosition(),
                "data_bytes",
                catalog.store().usedBytes())));
    return 1;
  }

  private int snapshot(LuaStack stack) {
    tasks.follow(host.snapshot().thenApply(_ -> new byte[0]));
    return 0;
  }
}
