package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes the schema and the data follow one row that has just been written to a system space. If it
/// throws, the caller undoes that write, and with it all that this has done.
final class SchemaChange {
  private final Spaces spaces;
  private final @Nullable Row old;
  private final @Nullable Row replacement;

  /// Whichever of the two there is.
  private final Row row;

  SchemaChange(Spaces spaces, byte @Nullable [] old, byte @Nullable [] replacement) {
    this.spaces = spaces;
    this.old = old == null ? null : Row.of(old);
    this.replacement = replacement == null ? null : Row.of(replacement);
    this.row = Objects.requireNonNull(this.replacement == null ? this.old : this.replacement);
  }

  /// Before the row is written, so that it cannot be what permits itself.
  void checkAccess(Space system) {
    spaces.access().checkSchemaChange(system, old, replacement);
  }

  void follow(Space system) {
    if (system.id() == SystemSpaces.USER
        || system.id() == SystemSpaces.PRIV
        || system.id() == SystemSpaces.SEQUENCE
        || system.id() == SystemSpaces.FUNC) {
      // Rights are worked out once for each schema.
      spaces.catalog.publish(system.id(), system, spaces.transaction);
    }
    switch (system.id()) {
      case SystemSpaces.SPACE -> followSpace();
      case SystemSpaces.INDEX -> followIndex();
      case SystemSpaces.TRUNCATE -> followTruncation();
      case SystemSpaces.SPACE_SEQUENCE -> followAutoIncrement();
      case SystemSpaces.SEQUENCE -> followSequence();
      case SystemSpaces.SEQUENCE_DATA -> spaces.catalog.undoneDraws.remove(row.id(0));
      case SystemSpaces.FUNC_INDEX -> followFunctionalIndex();
      case SystemSpaces.COLLATION -> followCollation();
      case SystemSpaces.FUNC -> followFunction();
      case SystemSpaces.TRIGGER -> new RuleChange(spaces, old, replacement).followTrigger();
      case SystemSpaces.FK_CONSTRAINT ->
          new RuleChange(spaces, old, replacement).followForeignKey();
      case SystemSpaces.CK_CONSTRAINT -> new RuleChange(spaces, old, replacement).followCheck();
      default -> {}
    }
  }

  private void followSpace() {
    Space before = spaces.schema().find(row.id(0));
    if (SystemSpaces.includes(row.id(0))) {
      throw ErrorCode.ALTER_SPACE.with(row.text(2), "the system spaces cannot be changed");
    }
    if (replacement == null) {
      if (!requireIdle(Objects.requireNonNull(before)).indexes().isEmpty()) {
        throw ErrorCode.DROP_SPACE.with(before.name(), "the space has indexes");
      } else if (hasGrants("space")) {
        throw ErrorCode.DROP_SPACE.with(before.name(), "the space has grants");
      }
      new Dependents(spaces.catalog).checkDrop(before);
      spaces.catalog.publish(before.id(), null, spaces.transaction);
      return;
    }
    Identifiers.checked(row.text(2));
    if (row.id(0) == 0) {
      throw ErrorCode.CREATE_SPACE.with(row.text(2), "space id 0 is reserved");
    }
    if (!row.text(3).equals("memtx")) {
      throw before == null
          ? ErrorCode.NO_SUCH_ENGINE.with(row.text(3))
          : ErrorCode.ALTER_SPACE.with(before.name(), "can not change space engine");
    }
    FormatRows.check(row, before == null ? ErrorCode.CREATE_SPACE : ErrorCode.ALTER_SPACE);
    Space after = Definitions.read(spaces, row);
    new Dependents(spaces.catalog).checkDefinition(before, after);
    redefine(before, after);
  }

  private void followIndex() {
    Space before = userSpace();
    if (row.id(1) != 0 && before.findIndex(0) == null) {
      throw ErrorCode.ALTER_SPACE.with(before.name(), "can not add a secondary key before primary");
    }
    if (replacement == null && row.id(1) == 0 && before.indexes().size() > 1) {
      throw ErrorCode.DROP_PRIMARY_KEY.with(before.name());
    }
    if (replacement == null && row.id(1) == 0 && before.autoIncrement() != null) {
      throw ErrorCode.ALTER_SPACE.with(
          before.name(), "can not drop primary key while space sequence exists");
    }
    Space after = reread(before);
    new Dependents(spaces.catalog).checkIndexChange(after, after.findIndex(row.id(1)));
    TupleExpiry.checkDefinition(after);
    Collations.recordVersion(spaces, after);
    if (replacement != null) {
      FunctionKeys.checkFunction(spaces, after.index(row.id(1)));
    }
    redefine(before, after);
  }

  private void followTruncation() {
    if (replacement == null) {
      return;
    }
    Space space = spaces.schema().space(row.id(0));
    if (space.isSystem()) {
      throw ErrorCode.TRUNCATE_SYSTEM_SPACE.with(space.name());
    }
    spaces.access().checkWrite(space);
    if (space.isOverKeys()) {
      throw ErrorCode.UNSUPPORTED.with("A table over keys", "truncation; use DELETE or DELPREFIX");
    }
    requireIdle(space)
        .indexes()
        .forEach(index -> spaces.primaryTree.open(space.tree(index.id())).clear());
  }

  private void followAutoIncrement() {
    Space before = userSpace();
    if (replacement != null && spaces.row(SystemSpaces.SEQUENCE, 0, row.id(1)) == null) {
      throw ErrorCode.NO_SUCH_SEQUENCE.with(row.id(1));
    }
    if (replacement != null
        && spaces.rows(SystemSpaces.SPACE_SEQUENCE, 1, row.id(1)).stream()
            .anyMatch(link -> link.flag(2) && link.id(0) != before.id())) {
      throw ErrorCode.ALTER_SPACE.with(before.name(), "can not attach generated sequence");
    }
    Space after = reread(before);
    spaces.primaryTree.open(after.tree(0));
    checkAutoIncrement(after);
    spaces.catalog.publish(after.id(), after, spaces.transaction);
  }

  private void followSequence() {
    String name = row.text(2);
    if (old == null) {
      spaces.catalog.undoneDraws.remove(row.id(0));
    }
    if (replacement == null) {
      if (spaces.row(SystemSpaces.SEQUENCE_DATA, 0, row.id(0)) != null) {
        throw ErrorCode.DROP_SEQUENCE.with(name, "the sequence has data");
      } else if (spaces.row(SystemSpaces.SPACE_SEQUENCE, 1, row.id(0)) != null) {
        throw ErrorCode.DROP_SEQUENCE.with(name, "the sequence is in use");
      } else if (hasGrants("sequence")) {
        throw ErrorCode.DROP_SEQUENCE.with(name, "the sequence has grants");
      }
      return;
    }
    Identifiers.checked(name);
    ErrorCode refusal = old == null ? ErrorCode.CREATE_SEQUENCE : ErrorCode.ALTER_SEQUENCE;
    if (row.integer(3) == 0) {
      throw refusal.with(name, "step option must be non-zero");
    } else if (row.integer(4) > row.integer(5)) {
      throw refusal.with(name, "max must be greater than or equal to min");
    } else if (row.integer(6) < row.integer(4) || row.integer(6) > row.integer(5)) {
      throw refusal.with(name, "start must be between min and max");
    }
  }

  private void followCollation() {
    if (old == null) {
      Identifiers.checked(Collation.of(row).name());
    } else if (replacement != null) {
      throw ErrorCode.UNSUPPORTED.with("collation", "alter");
    } else if (row.id(0) == Collation.NONE.id()) {
      throw ErrorCode.DROP_COLLATION.with(row.text(1), "system collation");
    } else if (allIndexes()
        .flatMap(index -> index.parts().stream())
        .anyMatch(part -> part.collation().id() == row.id(0))) {
      throw ErrorCode.DROP_COLLATION.with(row.text(1), "an index uses it");
    } else if (spaces.schema().spaces().stream()
        .flatMap(space -> space.fields().stream())
        .anyMatch(field -> Objects.equals(field.options().get("collation"), row.integer(0)))) {
      throw ErrorCode.DROP_COLLATION.with(row.text(1), "a space's format uses it");
    }
    spaces.catalog.publish(CollationList.read(spaces), spaces.transaction);
  }

  private void followFunction() {
    if (old == null) {
      Identifiers.checked(row.text(2));
    } else if (replacement != null) {
      throw ErrorCode.UNSUPPORTED.with("function", "alter");
    } else if (hasGrants("function")) {
      throw ErrorCode.DROP_FUNCTION.with(row.id(0), "function has grants");
    } else if (allIndexes().anyMatch(index -> index.functionId() == row.id(0))) {
      throw ErrorCode.DROP_FUNCTION.with(row.id(0), "function has references");
    }
  }

  private void followFunctionalIndex() {
    if (replacement != null && userSpace().index(row.id(1)).functionId() != row.id(2)) {
      throw ErrorCode.WRONG_INDEX_OPTIONS.with(
          0, "Function ids defined in _index and _func_index don't match");
    }
  }

  private boolean hasGrants(String objectType) {
    return spaces.row(SystemSpaces.PRIV, 2, objectType, row.id(0)) != null;
  }

  private void redefine(@Nullable Space before, Space after) {
    spaces.primaryTree.open(after.tree(0));
    boolean isConverted =
        (after.isOverKeys() || (before != null && before.isOverKeys()))
            && spaces.catalog.prefixTables.redefine(spaces, before, after);
    if (before != null && !isConverted) {
      checkAutoIncrement(after);
      FunctionKeys.checkNames(spaces, before, after);
      IndexBuild build = spaces.catalog.builds.get(before.id());
      if (build == null) {
        new Conversion(spaces, before, after).run();
      } else {
        build.adopt(spaces, after);
      }
    }
    spaces.catalog.publish(after.id(), after, spaces.transaction);
  }

  private static void checkAutoIncrement(Space space) {
    Space.AutoIncrement auto = space.autoIncrement();
    if (auto == null) {
      return;
    } else if (space.isOverKeys()) {
      throw ErrorCode.UNSUPPORTED.with("A table over keys", "sequences");
    }
    Index primary = space.index(0);
    KeyPart part =
        primary.parts().stream()
            .filter(each -> each.field() == auto.field() && each.path().equals(auto.path()))
            .findAny()
            .orElseThrow(
                () -> primary.refuseDefinition("sequence field must be a part of the index"));
    if (!FieldType.INTEGER.contains(part.type())) {
      throw primary.refuseDefinition("sequence cannot be used with a non-integer key");
    }
  }

  private Space userSpace() {
    Space space = spaces.schema().space(row.id(0));
    if (space.isSystem()) {
      throw ErrorCode.ALTER_SPACE.with(space.name(), "the system spaces cannot be changed");
    }
    return space;
  }

  /// It also takes the space's lock.
  private Space requireIdle(Space space) {
    spaces.primaryTree.open(space.tree(0));
    if (spaces.catalog.builds.containsKey(space.id())) {
      throw IndexBuild.busy(space);
    }
    return space;
  }

  private Space reread(Space space) {
    return Definitions.read(
        spaces, Objects.requireNonNull(spaces.row(SystemSpaces.SPACE, 0, space.id())));
  }

  /// With those that are being built.
  private Stream<Index> allIndexes() {
    return Stream.concat(
        spaces.schema().spaces().stream().flatMap(space -> space.indexes().stream()),
        spaces.catalog.builds.values().stream().flatMap(IndexBuild::indexes));
  }
}
