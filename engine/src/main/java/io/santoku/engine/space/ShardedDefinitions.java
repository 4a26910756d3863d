package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import org.jspecify.annotations.Nullable;

/// Refuses the definitions that shards, each by itself, could not uphold.
final class ShardedDefinitions {
  private ShardedDefinitions() {}

  /// The schema has the space as it is `after`.
  static void check(Schema schema, @Nullable Space before, Space after) {
    if (after.isTemporary()) {
      throw ErrorCode.UNSUPPORTED.with(
          "A cluster", "temporary spaces, whose tuples would not follow a shard that moves");
    } else if (after.indexes().isEmpty()) {
      return;
    }
    ShardKey key = after.shardKey();
    ShardKey former = before == null ? null : before.shardKey();
    if (former != null && (key == null || !key.isSameAs(former))) {
      throw ErrorCode.ALTER_SPACE.with(
          after.name(), "the shard key cannot change once the space has an index");
    } else if (key == null) {
      throw lacksKey(after.index(0));
    }
    checkCollations(after.index(0), key);
    for (Index index : after.indexes()) {
      if (index.isUnique() && !key.isIn(index)) {
        throw lacksKey(index);
      }
    }
    checkAutoIncrement(after, key);
    for (ForeignKey reference : after.foreignKeys()) {
      ShardKey parentKey = schema.space(reference.parentId()).shardKey();
      if (parentKey == null
          || !key.agreesWith(parentKey, reference.childFields(), reference.parentFields())) {
        throw ErrorCode.CREATE_FK_CONSTRAINT.with(
            reference.name(), "in a cluster, it must link the shard keys of the two spaces");
      }
    }
  }

  /// Which strings ICU calls equal changes with its version, and a slot never may.
  private static void checkCollations(Index primary, ShardKey key) {
    for (KeyPart part : key.parts()) {
      if (part.collation().usesIcu()) {
        throw primary.refuseDefinition(
            "in a cluster, a field of the shard key cannot have collation '%s'"
                .formatted(part.collation().name()));
      }
    }
  }

  /// A shard draws values of its own slots, which says nothing of the slot of a longer key.
  private static void checkAutoIncrement(Space space, ShardKey key) {
    Space.AutoIncrement auto = space.autoIncrement();
    if (auto != null && key.parts().size() > 1 && key.fields().contains(auto.field())) {
      throw space
          .index(0)
          .refuseDefinition(
              "in a cluster, a sequence's field must be the whole shard key, or no part of it");
    }
  }

  private static BoxException lacksKey(Index index) {
    return index.refuseDefinition("in a cluster, a unique index must include the shard key");
  }
}
