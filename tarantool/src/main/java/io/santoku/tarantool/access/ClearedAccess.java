package io.santoku.tarantool.access;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.run.Clearance;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The rights of a user that the ACL restricts: what its key permissions imply, and besides that
/// whatever its account has been granted.
final class ClearedAccess implements SpaceAccess {
  private static final byte[] EVERY_KEY = {};

  private final Clearance user;
  private final SpaceAccess granted;
  private final Supplier<Schema> schema;

  ClearedAccess(Clearance user, SpaceAccess granted, Supplier<Schema> schema) {
    this.user = user;
    this.granted = granted;
    this.schema = schema;
  }

  @Override
  public int userId() {
    return granted.userId();
  }

  @Override
  public void checkRead(Space space) {
    if (!space.isView() && !isCovered(space, false)) {
      checkNotOverKeys(space, Privilege.READ);
      granted.checkRead(space);
    }
  }

  @Override
  public void checkWrite(Space space) {
    if (!user.mayWrite()) {
      throw denied(space, Privilege.WRITE);
    }
    if (!isCovered(space, true)) {
      checkNotOverKeys(space, Privilege.WRITE);
      granted.checkWrite(space);
    }
  }

  @Override
  public void checkKeys(KeyPrefix keys, boolean writes) {
    if (!user.covers(keys.bytes(), writes)) {
      throw KeyAccess.denied(keys, writes, user.userName());
    }
  }

  @Override
  public void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {
    granted.checkSchemaChange(system, old, replacement);
  }

  @Override
  public void checkSequence(int sequenceId, String name) {
    if (schema.get().spaces().stream().noneMatch(space -> mayDraw(space, sequenceId))) {
      granted.checkSequence(sequenceId, name);
    }
  }

  @Override
  public boolean shows(Space view, byte[] row) {
    int source = SystemSpaces.sourceOf(view.id());
    Space described =
        source == SystemSpaces.SPACE || source == SystemSpaces.INDEX
            ? schema.get().find(Row.of(row).id(0))
            : null;
    return (described != null && isCovered(described, false)) || granted.shows(view, row);
  }

  private boolean mayDraw(Space space, int sequenceId) {
    Space.AutoIncrement increment = space.autoIncrement();
    return increment != null && increment.sequenceId() == sequenceId && isCovered(space, true);
  }

  private boolean isCovered(Space space, boolean writes) {
    KeyPrefix keys = space.keys();
    return !space.isSystem() && user.covers(keys == null ? EVERY_KEY : keys.bytes(), writes);
  }

  /// No grant is a way to keys.
  private void checkNotOverKeys(Space space, Privilege privilege) {
    if (space.isOverKeys()) {
      throw denied(space, privilege);
    }
  }

  private BoxException denied(Space space, Privilege privilege) {
    return ErrorCode.ACCESS_DENIED.with(
        privilege.label(), ObjectType.SPACE.label(), space.name(), user.userName());
  }
}
