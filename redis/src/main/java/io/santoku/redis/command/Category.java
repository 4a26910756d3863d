package io.santoku.redis.command;

/// Redis's ACL categories, in Redis's order.
public enum Category {
  KEYSPACE,
  READ,
  WRITE,
  STRING,
  ADMIN,
  FAST,
  SLOW,
  BLOCKING,
  DANGEROUS,
  CONNECTION,
  TRANSACTION
}
