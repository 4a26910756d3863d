package io.santoku.tarantool.box;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Sequences;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SteppedBuild;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.app.Environment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// The host functions that read the schema, build indexes and draw from sequences.
final class SchemaFunctions {
  private final Environment environment;
  private final Catalog catalog;
  private final Supplier<Spaces> spaces;
  private final SchemaMirror mirror = new SchemaMirror();
  private final Handles<SteppedBuild> builds = new Handles<>("index builds");

  SchemaFunctions(Environment environment, Supplier<Spaces> spaces) {
    this.environment = environment;
    this.catalog = environment.catalog();
    this.spaces = spaces;
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    functions.put("schema_version", call -> call.give(catalog.schema().version()));
    functions.put(
        "schema_changes", call -> call.give(mirror.changes(catalog.schema(), call.flag(1))));
    functions.put("version_in_turn", call -> call.give(spaces.get().schema().version()));
    functions.put("user_id", call -> call.give(environment.effectiveUserId()));
    functions.put("rows", this::rows);
    functions.put(
        "set_has_triggers",
        call -> spaces.get().setHasTriggers((int) call.integer(1), call.flag(2)));
    functions.put("begin_build", this::beginBuild);
    functions.put("step_build", this::stepBuild);
    functions.put(
        "close_build",
        call -> Objects.requireNonNull(builds.remove(call.integer(1))).close(spaces.get()));
    // As MessagePack, since a Lua number cannot hold every value.
    functions.put("next_value", call -> call.give(Messages.encode(drawing().next(id(call)))));
    functions.put(
        "current_value",
        call -> call.give(Messages.encode(spaces.get().sequences().current(id(call)))));
    functions.put("set_value", this::setValue);
    functions.put("reset_value", call -> drawing().reset(id(call)));
  }

  private void rows(Call call) {
    Object[] key = Row.of(call.bytes(3)).fields().toArray();
    List<Row> rows = spaces.get().rows(id(call), (int) call.integer(2), key);
    call.give(Messages.encode(rows.stream().map(Row::fields).toList()));
  }

  /// Gives nothing unless a change has just been deferred.
  private void beginBuild(Call call) {
    SteppedBuild build = SteppedBuild.beginDeferred(spaces.get());
    if (build != null) {
      call.give(builds.add(build));
    }
  }

  private void stepBuild(Call call) {
    environment.admitWrite(true);
    call.give(Objects.requireNonNull(builds.find(call.integer(1))).step(spaces.get()));
  }

  private void setValue(Call call) {
    if (!(Messages.decode(call.bytes(2)) instanceof Long value)) {
      throw ErrorCode.ILLEGAL_PARAMS.with("a sequence's value should be a signed 64-bit integer");
    }
    drawing().set(id(call), value);
  }

  private Sequences drawing() {
    environment.admitWrite(false);
    return spaces.get().sequences();
  }

  private static int id(Call call) {
    return (int) call.integer(1);
  }
}
