package io.santoku.engine.tuple;

import io.santoku.engine.tuple.UpdateAction.Assign;
import io.santoku.engine.tuple.UpdateAction.Computation;
import io.santoku.engine.tuple.UpdateAction.Delete;
import io.santoku.engine.tuple.UpdateAction.Insert;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One operation of a [TupleUpdate]. If it throws, it has changed nothing.
///
/// As in Tarantool, a value may be changed only once, except that a whole field may be assigned.
final class UpdateOperation {
  private static final String OPERATORS = "+-&|^:!#=";

  private final UpdateTarget target;
  private final UpdateAction action;

  private UpdateOperation(UpdateTarget target, UpdateAction action) {
    this.target = target;
    this.action = action;
  }

  /// `number` says which operation it is, for errors.
  static UpdateOperation read(
      MessageReader reader, int number, int indexBase, Map<String, Integer> numbersByName) {
    char operator = readOperator(reader, number);
    UpdateTarget target = UpdateTarget.read(reader, operator, indexBase, numbersByName);
    return new UpdateOperation(
        target,
        switch (operator) {
          case '=' -> new Assign(reader.readEncoded());
          case '!' -> new Insert(reader.readEncoded());
          case '#' -> readDelete(reader, target);
          case '+', '-' -> new Arithmetic(Arithmetic.readNumber(reader, target));
          case ':' -> UpdateAction.Splice.read(reader, target, indexBase);
          default -> new UpdateAction.Bitwise(target.readUnsigned(reader));
        });
  }

  void applyTo(DraftArray fields) {
    if (target.wrongPosition() != 0) {
      throw target.wrongPath();
    }
    if (target.steps().isEmpty()) {
      UpdateTarget resolved = target.resolved(fields.size() + (action instanceof Insert ? 1 : 0));
      applyToElement(fields, resolved.field(), resolved);
    } else {
      applyInside(elementOf(fields, target.field()), 0);
    }
  }

  private static char readOperator(MessageReader reader, int number) {
    if (reader.type() != MessageType.ARRAY) {
      throw ErrorCode.ILLEGAL_PARAMS.with("update operation must be an array {op,..}");
    }
    int count = reader.readArrayHeader();
    if (count == 0) {
      throw ErrorCode.ILLEGAL_PARAMS.with(
          "update operation must be an array {op,..}, got empty array");
    }
    if (reader.type() != MessageType.STRING) {
      throw ErrorCode.ILLEGAL_PARAMS.with("update operation name must be a string");
    }
    String name = reader.readString();
    if (name.length() != 1 || !OPERATORS.contains(name)) {
      throw ErrorCode.UNKNOWN_UPDATE_OP.with(number, '"' + name + '"');
    }
    int expected = name.equals(":") ? 5 : 3;
    if (count != expected) {
      throw ErrorCode.UNKNOWN_UPDATE_OP.with(
          number, "wrong number of arguments, expected " + expected + ", got " + count);
    }
    return name.charAt(0);
  }

  private static Delete readDelete(MessageReader reader, UpdateTarget target) {
    long count = target.readUnsigned(reader);
    if (count == 0) {
      throw target.refuse("cannot delete 0 fields");
    }
    return new Delete(count < 0 || count > Integer.MAX_VALUE ? Integer.MAX_VALUE : (int) count);
  }

  /// It recurses once for each step, of which a path has a bounded number.
  private void applyInside(@Nullable Draft parent, int depth) {
    if (parent == null || parent.isReplaced()) {
      throw target.notFound();
    }
    FieldPath.Step step = target.steps().get(depth);
    boolean isLast = depth == target.steps().size() - 1;
    Draft.Container container = parent.open();
    if (container instanceof DraftArray array && step instanceof FieldPath.Element(int index)) {
      if (isLast) {
        applyToElement(array, index, target);
      } else {
        applyInside(elementOf(array, index), depth + 1);
      }
    } else if (container instanceof DraftMap map
        && (step instanceof FieldPath.Member || map.find(step) != null)) {
      if (isLast) {
        applyToMember(map, step, parent.hasChangeInside());
      } else {
        applyInside(map.find(step), depth + 1);
      }
    } else {
      throw wrongStep(parent, step, isLast);
    }
    parent.noteChangeInside();
  }

  private void applyToElement(DraftArray array, int index, UpdateTarget resolved) {
    switch (action) {
      case Insert(byte[] value) when index <= array.size() -> array.insert(index, value);
      case Assign(byte[] value) when index == array.size() -> array.insert(index, value);
      case Delete(int count) when index < array.size() ->
          array.delete(index, Math.min(count, array.size() - index));
      default -> change(elementOf(array, index), resolved);
    }
  }

  /// As in Tarantool, deleting a missing key is an error only as the first change to its map.
  private void applyToMember(DraftMap map, FieldPath.Step step, boolean isChanged) {
    Draft found = map.find(step);
    switch (action) {
      case Insert _ when found != null -> throw target.refuse("the key exists already");
      case Insert(byte[] value) -> map.add((FieldPath.Member) step, value);
      case Assign(byte[] value) when found == null -> map.add((FieldPath.Member) step, value);
      case Delete(int count) when found != null || isChanged -> {
        if (count != 1) {
          throw target.refuse("can delete only 1 field from a map in a row");
        }
        map.delete(step);
      }
      default -> change(found, target);
    }
  }

  private void change(@Nullable Draft draft, UpdateTarget resolved) {
    if (draft == null) {
      throw resolved.notFound();
    }
    boolean assignsField = action instanceof Assign && resolved.steps().isEmpty();
    if (!assignsField && (draft.isReplaced() || draft.hasChangeInside())) {
      throw resolved.refuse("double update of the same field");
    }
    if (action instanceof Assign(byte[] value)) {
      draft.replace(value);
    } else {
      var result = new MessageWriter();
      ((Computation) action).compute(draft.reader(), resolved, result);
      draft.replace(result.toByteArray());
    }
  }

  private BoxException wrongStep(Draft parent, FieldPath.Step step, boolean isLast) {
    boolean isKey = step instanceof FieldPath.Member;
    if (parent.hasChangeInside()) {
      return target.refuse(
          isKey
              ? "can not update array by non-integer index"
              : "can't update a map by not a string key");
    }
    if (isLast && (action instanceof Assign || action instanceof Insert)) {
      return target.refuse(
          isKey
              ? "can not access by key a non-map field"
              : "can not access by index a non-array field");
    }
    return target.notFound();
  }

  private static @Nullable Draft elementOf(DraftArray array, int index) {
    return index < array.size() ? array.get(index) : null;
  }
}
