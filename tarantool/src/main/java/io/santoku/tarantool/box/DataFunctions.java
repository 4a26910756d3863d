package io.santoku.tarantool.box;

import io.santoku.engine.space.Cursor;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceWriter;
import io.santoku.engine.tuple.TupleUpdate;
import io.santoku.tarantool.app.Environment;
import java.util.Map;
import java.util.function.Consumer;

/// The host functions that read and write tuples. Most take a space's id, and then an index's.
final class DataFunctions {
  private final Environment environment;
  private final Handles<Cursor> cursors = new Handles<>("iterators");

  DataFunctions(Environment environment) {
    this.environment = environment;
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    functions.put("insert", call -> call.give(growing(call).insert(space(call), call.bytes(2))));
    functions.put("replace", call -> call.give(growing(call).replace(space(call), call.bytes(2))));
    functions.put("delete", this::delete);
    functions.put("update", this::update);
    functions.put("upsert", this::upsert);
    functions.put(
        "check_tuple", call -> environment.spaces().writer().check(space(call), call.bytes(2)));
    functions.put(
        "get",
        call -> call.give(environment.spaces().get(space(call), index(call), call.bytes(3))));
    functions.put("select", this::select);
    functions.put(
        "count",
        call ->
            call.give(
                environment
                    .spaces()
                    .count(space(call), index(call), iterator(call), call.bytes(4))));
    functions.put(
        "size", call -> call.give(environment.spaces().size(readable(call), index(call))));
    functions.put(
        "memory", call -> call.give(environment.spaces().memoryBytes(readable(call), index(call))));
    functions.put(
        "open_cursor",
        call ->
            call.give(
                cursors.add(
                    environment
                        .spaces()
                        .search(space(call), index(call), iterator(call), call.bytes(4)))));
    functions.put("advance", this::advance);
    functions.put("close_cursor", call -> cursors.remove(call.integer(1)));
  }

  private void update(Call call) {
    Space space = space(call);
    byte[] operations = call.bytes(4);
    call.give(
        growing(call)
            .update(
                space, index(call), call.bytes(3), old -> parse(operations, space).update(old)));
  }

  private void upsert(Call call) {
    Space space = space(call);
    growing(call).upsert(space, call.bytes(2), parse(call.bytes(3), space)::upsert);
  }

  private void delete(Call call) {
    environment.admitWrite(false);
    call.give(environment.spaces().writer().delete(space(call), index(call), call.bytes(3)));
  }

  private void select(Call call) {
    Consumer<byte[]> found = call.giveList();
    environment
        .spaces()
        .select(
            space(call),
            index(call),
            iterator(call),
            call.bytes(4),
            call.integer(5),
            call.integer(6),
            found);
  }

  /// A cursor that has ended is closed.
  private void advance(Call call) {
    Cursor cursor = cursors.find(call.integer(1));
    byte[] tuple = cursor == null ? null : cursor.next(environment.spaces());
    if (tuple == null) {
      cursors.remove(call.integer(1));
    }
    call.give(tuple);
  }

  private static TupleUpdate parse(byte[] operations, Space space) {
    return TupleUpdate.parse(operations, 1, space.format().numbersByName());
  }

  /// A full server still lets the schema change, since that is how a space is emptied.
  private SpaceWriter growing(Call call) {
    environment.admitWrite(!space(call).isSystem());
    return environment.spaces().writer();
  }

  private Space space(Call call) {
    return environment.spaces().schema().space(call.integer(1));
  }

  private Space readable(Call call) {
    environment.spaces().access().checkRead(space(call));
    return space(call);
  }

  private Index index(Call call) {
    return space(call).index(call.integer(2));
  }

  private static IteratorType iterator(Call call) {
    return IteratorType.of(call.integer(3));
  }
}
