package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The spaces of a store at one moment. Immutable.
public final class Schema {
  private final int version;
  private final Map<Integer, Space> spaces;

  Schema(int version, Map<Integer, Space> spaces) {
    this.version = version;
    this.spaces = spaces;
  }

  /// It differs after any change, and is not likely to be met again after a restart.
  public int version() {
    return version;
  }

  public Collection<Space> spaces() {
    return Collections.unmodifiableCollection(spaces.values());
  }

  public @Nullable Space find(long id) {
    return id == (int) id ? spaces.get((int) id) : null;
  }

  public Space space(long id) {
    Space space = find(id);
    if (space == null) {
      throw ErrorCode.NO_SUCH_SPACE.with(id);
    }
    return space;
  }

  /// With a space replaced, or with null removed.
  Schema with(int newVersion, int id, @Nullable Space space) {
    var changed = new HashMap<>(spaces);
    changed.compute(id, (_, _) -> space);
    return new Schema(newVersion, changed);
  }
}
