package io.santoku.redis.command;

import org.jspecify.annotations.Nullable;

/// Redis's ACL categories, in Redis's order.
public enum Category {
  KEYSPACE,
  READ,
  WRITE,
  SET,
  SORTEDSET,
  LIST,
  HASH,
  STRING,
  /// No command is in it, but rules written for Redis may name it.
  ARRAY,
  BITMAP,
  HYPERLOGLOG,
  GEO,
  STREAM,
  PUBSUB,
  ADMIN,
  FAST,
  SLOW,
  BLOCKING,
  DANGEROUS,
  CONNECTION,
  TRANSACTION,
  SCRIPTING,
  /// Santoku's own.
  SQL;

  /// By its name in any case, or null.
  public static @Nullable Category named(String name) {
    for (Category category : values()) {
      if (category.name().equalsIgnoreCase(name)) {
        return category;
      }
    }
    return null;
  }
}
