package io.santoku.redis.command;

import org.jspecify.annotations.Nullable;

/// The families under which commands are documented.
public enum Group {
  STRING(Category.STRING),
  GENERIC(Category.KEYSPACE),
  TRANSACTIONS(Category.TRANSACTION),
  CONNECTION(Category.CONNECTION),
  SERVER(null);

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
