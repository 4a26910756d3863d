package io.santoku.engine.space;

import io.santoku.engine.KeyPrefix;
import org.jspecify.annotations.Nullable;

/// Rights to spaces from one source, and to keys from another.
record CombinedAccess(SpaceAccess spaces, KeyAccess keys) implements SpaceAccess {
  @Override
  public int userId() {
    return spaces.userId();
  }

  @Override
  public void checkRead(Space space) {
    spaces.checkRead(space);
  }

  @Override
  public void checkWrite(Space space) {
    spaces.checkWrite(space);
  }

  @Override
  public void checkKeys(KeyPrefix prefix, boolean writes) {
    keys.checkKeys(prefix, writes);
  }

  @Override
  public void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {
    spaces.checkSchemaChange(system, old, replacement);
  }

  @Override
  public void checkSequence(int sequenceId, String name) {
    spaces.checkSequence(sequenceId, name);
  }

  @Override
  public boolean shows(Space view, byte[] row) {
    return spaces.shows(view, row);
  }
}
