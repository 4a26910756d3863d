package io.santoku.redis.command;

import org.jspecify.annotations.Nullable;

/// The families under which commands are documented.
public enum Group {
  STRING(Category.STRING),
  BITMAP(Category.BITMAP),
  HYPERLOGLOG(Category.HYPERLOGLOG),
  LIST(Category.LIST),
  SET(Category.SET),
  HASH(Category.HASH),
  SORTED_SET(Category.SORTEDSET),
  GEO(Category.GEO),
  STREAM(Category.STREAM),
  PUBSUB(null),
  SCRIPTING(Category.SCRIPTING),
  GENERIC(Category.KEYSPACE),
  TRANSACTIONS(Category.TRANSACTION),
  CONNECTION(Category.CONNECTION),
  SERVER(null),
  SQL(Category.SQL);

  private final @Nullable Category category;

  Group(@Nullable Category category) {
    this.category = category;
  }

  /// Starts a declaration. The usage is as in Redis's manual, such as `GETEX key [PERSIST]`; it
  /// starts with `container|subcommand` for a subcommand.
  public CommandBuilder command(String usage, String summary) {
    var builder = new CommandBuilder(this, usage, summary);
    return category == null ? builder : builder.categories(category);
  }
}
