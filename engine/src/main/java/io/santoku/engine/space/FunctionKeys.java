package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Gets a functional index's keys from the application, and checks them.
final class FunctionKeys {
  // Fields of `_func`.
  private static final int BODY = 5;
  private static final int IS_DETERMINISTIC = 11;
  private static final int IS_SANDBOXED = 12;

  private FunctionKeys() {}

  /// Throws unless the index's function, if any, is sure to give a tuple the same keys every time.
  static void checkFunction(Spaces spaces, Index index) {
    if (index.functionId() == 0) {
      return;
    }
    Row function = spaces.row(SystemSpaces.FUNC, 0, index.functionId());
    if (function == null) {
      throw ErrorCode.NO_SUCH_FUNCTION.with(index.functionId());
    }
    if (function.text(BODY).isEmpty()
        || !function.flag(IS_DETERMINISTIC)
        || !function.flag(IS_SANDBOXED)) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(
          0, "referenced function doesn't satisfy functional index function constraints");
    }
  }

  /// Throws if a field's name comes to mean something else, and an index's function may use it. The
  /// entries that the function has made could never be found again.
  static void checkNames(Spaces spaces, Space before, Space after) {
    Map<String, Integer> old = before.format().numbersByName();
    Map<String, Integer> now = after.format().numbersByName();
    if (!before.hasFunctionalIndex()
        || old.equals(now)
        || spaces.primaryTree.open(before.tree(0)).size() == 0) {
      return;
    }
    for (Index index : before.indexes()) {
      Row function = spaces.row(SystemSpaces.FUNC, 0, index.functionId());
      if (function == null) {
        continue;
      }
      for (String name : Stream.concat(old.keySet().stream(), now.keySet().stream()).toList()) {
        if (!Objects.equals(old.get(name), now.get(name)) && mentions(function.text(BODY), name)) {
          throw ErrorCode.ALTER_SPACE.with(
              before.name(),
              "the function of index '%s' may read field '%s', so drop that index first"
                  .formatted(index.name(), name));
        }
      }
    }
  }

  static List<byte[]> of(SpaceHooks hooks, Index index, byte[] tuple) {
    List<byte[]> keys = hooks.keysOf(index, tuple);
    for (byte[] key : keys) {
      var reader = new MessageReader(key);
      if (reader.type() != MessageType.ARRAY) {
        throw wrong(index, "supplied key type is invalid: expected array");
      }
      int count = reader.readArrayHeader();
      if (count != index.parts().size()) {
        throw wrong(index, ErrorCode.EXACT_MATCH.with(index.parts().size(), count).text());
      }
      try {
        Keys.ofSearch(index, key);
      } catch (BoxException mismatch) {
        throw wrong(index, "key does not follow functional index definition");
      }
    }
    return keys;
  }

  private static BoxException wrong(Index index, String reason) {
    return ErrorCode.FUNC_INDEX_FORMAT.with(index.name(), index.spaceName(), reason);
  }

  private static boolean mentions(String body, String name) {
    return Pattern.compile("[.'\"]" + Pattern.quote(name) + "(?!\\w)").matcher(body).find();
  }
}
