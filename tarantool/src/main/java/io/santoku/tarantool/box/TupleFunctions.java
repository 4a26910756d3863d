package io.santoku.tarantool.box;

import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.TupleUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The host functions on a tuple that Lua holds. The last argument is the id of the space that
/// names its fields, or nil.
final class TupleFunctions {
  private final Catalog catalog;

  TupleFunctions(Catalog catalog) {
    this.catalog = catalog;
  }

  void addTo(Map<String, Consumer<Call>> functions) {
    functions.put("change_tuple", this::change);
    functions.put(
        "follow_path",
        call -> call.give(follow(call.bytes(1), call.text(2), namesOf(call.integer(3)))));
  }

  private void change(Call call) {
    TupleUpdate update = TupleUpdate.parse(call.bytes(2), 1, namesOf(call.integer(4)));
    byte[] changed = call.flag(3) ? update.upsert(call.bytes(1)) : update.update(call.bytes(1));
    Space space = catalog.schema().find(call.integer(4));
    if (space != null) {
      space.format().check(changed);
    }
    call.give(changed);
  }

  private static byte @Nullable [] follow(
      byte[] tuple, String text, Map<String, Integer> numbersByName) {
    List<FieldPath.Step> steps;
    try {
      steps = new ArrayList<>(FieldPath.parse(text).steps());
    } catch (FieldPath.SyntaxException noSuchField) {
      return null;
    }
    if (steps.getFirst() instanceof FieldPath.Member(String name)
        && numbersByName.containsKey(name)) {
      steps.set(0, new FieldPath.Element(numbersByName.get(name)));
    }
    var path = new FieldPath(steps);
    var reader = new MessageReader(tuple);
    return !path.isMultikey() && path.follow(reader, 0) ? reader.readEncoded() : null;
  }

  private Map<String, Integer> namesOf(long spaceId) {
    Space space = spaceId == 0 ? null : catalog.schema().find(spaceId);
    return space == null ? Map.of() : space.format().numbersByName();
  }
}
