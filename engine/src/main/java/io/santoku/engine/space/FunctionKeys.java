package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.List;

/// Gets a functional index's keys from the application, and checks them.
final class FunctionKeys {
  private FunctionKeys() {}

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
        throw wrong(index, mismatch.text());
      }
    }
    return keys;
  }

  private static BoxException wrong(Index index, String reason) {
    return ErrorCode.FUNC_INDEX_FORMAT.with(index.name(), index.spaceName(), reason);
  }
}
