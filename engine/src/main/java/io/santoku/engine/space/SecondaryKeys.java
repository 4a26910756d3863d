package io.santoku.engine.space;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.List;

/// Goes through the keys that a tuple has in an ordered secondary index: one, or one for each
/// element of the array under `[*]`. It passes over that array only once.
final class SecondaryKeys {
  private static final FieldPath.Step EVERY_ELEMENT = new FieldPath.EveryElement();

  private final List<KeyPart> parts;
  private final MessageReader reader;

  /// For each part, where in the tuple its value or its next element starts, or -1 for none.
  private final int[] starts;

  /// For each part, what is left of its path from there.
  private final FieldPath[] paths;

  private int left = 1;
  private byte[] key = ByteTree.NOTHING;
  private boolean hasNull;

  /// The tuple must fit its format.
  SecondaryKeys(Index index, byte[] tuple) {
    this.parts = index.parts();
    this.reader = new MessageReader(tuple);
    this.starts = new int[parts.size()];
    this.paths = new FieldPath[parts.size()];
    for (int i = 0; i < starts.length; i++) {
      KeyPart part = parts.get(i);
      List<FieldPath.Step> steps = part.path().steps();
      int depth = steps.indexOf(EVERY_ELEMENT);
      if (depth < 0) {
        paths[i] = FieldPath.NONE;
        starts[i] = part.find(reader.moveTo(0), 0) ? reader.position() : -1;
      } else {
        paths[i] = new FieldPath(steps.subList(depth + 1, steps.size()));
        left = enterArray(part.field(), new FieldPath(steps.subList(0, depth)));
        starts[i] = reader.position();
      }
    }
  }

  /// Returns whether there is another key.
  boolean next() {
    if (left == 0) {
      return false;
    }
    left--;
    hasNull = false;
    var built = new ByteBuilder();
    for (int i = 0; i < starts.length; i++) {
      if (starts[i] >= 0
          && paths[i].follow(reader.moveTo(starts[i]), 0)
          && reader.type() != MessageType.NIL) {
        KeyEncoding.append(built, reader, parts.get(i));
      } else {
        built.append(KeyEncoding.NULL);
        hasNull = true;
      }
      if (left > 0 && parts.get(i).path().isMultikey()) {
        reader.moveTo(starts[i]).skip();
        starts[i] = reader.position();
      }
    }
    key = built.toByteArray();
    return true;
  }

  byte[] key() {
    return key;
  }

  /// Whether a part of the key is nil, which lets it into a unique index more than once.
  boolean hasNull() {
    return hasNull;
  }

  /// Returns how many elements it has.
  private int enterArray(int field, FieldPath path) {
    boolean hasArray =
        FieldPath.follow(reader.moveTo(0), new FieldPath.Element(field))
            && path.follow(reader, 0)
            && reader.type() == MessageType.ARRAY;
    return hasArray ? reader.readArrayHeader() : 0;
  }
}
