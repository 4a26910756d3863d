package io.santoku.tarantool.access;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Judges one write to a system space before it is made, and keeps the grants and the server's
/// users in step with it.
///
/// The right to write a system space is never enough by itself. Nobody may name another as an
/// owner, grant what is not theirs, or take over an account that may do more than they.
final class SchemaGuard {
  private static final int INDEX_OPTIONS = 4;

  private final Spaces spaces;
  private final Rights rights;
  private final Accounts accounts;
  private final @Nullable Row old;
  private final @Nullable Row replacement;

  /// Whichever of the two there is.
  private final Row row;

  SchemaGuard(
      Spaces spaces,
      Rights rights,
      Accounts accounts,
      @Nullable Row old,
      @Nullable Row replacement) {
    this.spaces = spaces;
    this.rights = rights;
    this.accounts = accounts;
    this.old = old;
    this.replacement = replacement;
    this.row = Objects.requireNonNull(replacement == null ? old : replacement);
  }

  void check(Space system) {
    switch (system.id()) {
      case SystemSpaces.SPACE -> checkObject(ObjectType.SPACE);
      case SystemSpaces.SEQUENCE -> checkObject(ObjectType.SEQUENCE);
      case SystemSpaces.FUNC -> checkObject(ObjectType.FUNCTION);
      case SystemSpaces.USER -> checkAccount();
      case SystemSpaces.PRIV -> checkGrant();
      case SystemSpaces.INDEX -> checkIndex();
      case SystemSpaces.FUNC_INDEX, SystemSpaces.CK_CONSTRAINT -> checkPartOfSpace(row.id(0));
      case SystemSpaces.TRIGGER -> {
        checkPartOfSpace(row.id(1));
        checkPartOfSpace((old == null ? row : old).id(1));
      }
      case SystemSpaces.FK_CONSTRAINT -> checkForeignKey();
      case SystemSpaces.SPACE_SEQUENCE -> {
        checkPartOfSpace(row.id(0));
        checkOn(Privilege.WRITE, new Target(ObjectType.SEQUENCE, row.id(1)));
      }
      case SystemSpaces.SEQUENCE_DATA ->
          checkOn(Privilege.WRITE, new Target(ObjectType.SEQUENCE, row.id(0)));
      case SystemSpaces.COLLATION -> rights.check(action());
      case SystemSpaces.TRUNCATE ->
          checkOn(Privilege.WRITE, new Target(ObjectType.SPACE, row.id(0)));
      default -> {}
    }
  }

  private Privilege action() {
    return old == null ? Privilege.CREATE : replacement == null ? Privilege.DROP : Privilege.ALTER;
  }

  /// An object that does not exist is left for the engine to report.
  private void checkOn(Privilege privilege, Target target) {
    Row definition = rights.isSuperuser() ? null : target.definition(spaces);
    if (definition != null) {
      rights.check(privilege, target, definition.text(2));
    }
  }

  /// An index can delete tuples, and its function is shown them.
  private void checkIndex() {
    checkPartOfSpace(row.id(0));
    if (replacement == null) {
      return;
    }
    var space = new Target(ObjectType.SPACE, row.id(0));
    if (Boolean.TRUE.equals(row.map(INDEX_OPTIONS).get("expires"))) {
      checkOn(Privilege.WRITE, space);
    }
    if (row.map(INDEX_OPTIONS).containsKey("func")) {
      checkOn(Privilege.READ, space);
    }
  }

  /// It ties the parent's hands too.
  private void checkForeignKey() {
    checkPartOfSpace(row.id(1));
    if (replacement != null) {
      checkPartOfSpace(row.id(2));
    }
  }

  private void checkPartOfSpace(int spaceId) {
    var space = new Target(ObjectType.SPACE, spaceId);
    if (!rights.has(action(), space)) {
      checkOn(Privilege.ALTER, space);
    }
  }

  private void checkObject(ObjectType type) {
    var target = new Target(type, row.id(0));
    rights.check(action(), target, row.text(2));
    int rightfulOwner = old == null ? rights.userId() : old.id(1);
    if (row.id(1) != rightfulOwner && !rights.isSuperuser()) {
      throw rights.denied(action().label(), target, row.text(2));
    }
  }

  private void checkAccount() {
    ObjectType type = ObjectType.ofAccount(row);
    String name = row.text(2);
    if (!row.text(3).equals(type.label())) {
      throw ErrorCode.CREATE_USER.with(name, "unknown user type");
    }
    if (old != null) {
      checkNoGain(type);
      if (!old.text(2).equals(name) || !old.text(3).equals(row.text(3))) {
        throw ErrorCode.UNSUPPORTED.with("Santoku", "changing the name or type of a user");
      }
    }
    if (replacement == null) {
      checkDroppable();
    }
    checkObject(type);
    accounts.follow(spaces, old, replacement);
    if (replacement == null) {
      // Else the next account with this id would inherit them.
      revokeAll(spaces.rows(SystemSpaces.PRIV, SystemSpaces.BY_OBJECT, type.label(), row.id(0)));
      revokeAll(spaces.rows(SystemSpaces.PRIV, 0, row.id(0)));
    } else if (old == null && type == ObjectType.USER) {
      Privileges.unchecked(spaces, () -> FirstGrants.writeForUser(spaces, row.id(0)));
    }
  }

  private void checkDroppable() {
    if (row.id(0) <= SystemSpaces.SUPER_ROLE) {
      throw ErrorCode.DROP_USER.with(row.text(2), "the user or the role is a system");
    }
    for (ObjectType type : ObjectType.values()) {
      if (type != ObjectType.UNIVERSE
          && spaces.row(type.definingSpace, SystemSpaces.BY_OWNER, row.id(0)) != null) {
        throw ErrorCode.DROP_USER.with(row.text(2), "the user has objects");
      }
    }
  }

  private void checkNoGain(ObjectType type) {
    if (!rights.isSuperuser() && !rights.include(rightsOf(row.id(0)))) {
      throw rights.denied(action().label(), new Target(type, row.id(0)), row.text(2));
    }
  }

  private void checkGrant() {
    Target target = Target.ofGrant(row);
    Row object = target.definition(spaces);
    String name = object == null ? "" : object.text(2);
    if (!rights.isSuperuser() && !mayGrant(target)) {
      throw rights.denied(replacement == null ? "Revoke" : "Grant", target, name);
    }
    if (replacement == null) {
      return;
    }
    Row grantee = spaces.row(SystemSpaces.USER, 0, row.id(1));
    if (grantee == null) {
      throw ErrorCode.NO_SUCH_USER.with(row.id(1));
    } else if (row.integer(4) == 0) {
      throw ErrorCode.GRANT.with("the grant tuple has no privileges");
    } else if (object == null && target.isOneObject()) {
      throw ErrorCode.GRANT.with("there is no " + target.type().label() + " " + target.id());
    } else if (target.type() == ObjectType.ROLE
        && target.isOneObject()
        && (target.id() == row.id(1) || rightsOf(target.id()).hasRole(row.id(1)))) {
      throw ErrorCode.ROLE_LOOP.with(name, grantee.text(2));
    }
  }

  private boolean mayGrant(Target target) {
    return rights.owns(target)
        && (replacement == null || row.id(0) == rights.userId())
        && (target.type() != ObjectType.ROLE || rights.include(rightsOf(target.id())));
  }

  private Rights rightsOf(int accountId) {
    return new Rights(spaces, spaces.schema(), accountId);
  }

  private void revokeAll(List<Row> grants) {
    Space space = spaces.schema().space(SystemSpaces.PRIV);
    for (Row grant : grants) {
      byte[] key = Messages.encode(grant.fields().subList(1, 4));
      Privileges.unchecked(spaces, () -> spaces.writer().delete(space, space.index(0), key));
    }
  }
}
