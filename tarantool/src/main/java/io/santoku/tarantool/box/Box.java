package io.santoku.tarantool.box;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.lua.HostFunction;
import io.santoku.sql.run.SqlService;
import io.santoku.tarantool.app.Application;
import io.santoku.tarantool.app.Environment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Installs the part of `box` that deals with data: spaces, tuples, errors, transactions and the
/// schema. `init.lua` is where its Lua starts.
public final class Box implements Application.Extension {
  /// While it is being installed, when there is no fiber whose transaction could read the schema.
  private @Nullable Spaces firstSpaces;

  private final @Nullable RedisFunctions redis;
  private final @Nullable SqlService sql;

  private final @Nullable Shards shards;

  /// Without the module `redis`, and without SQL.
  public Box() {
    this.redis = null;
    this.sql = null;
    this.shards = null;
  }

  public Box(RedisFunctions redis, SqlService sql) {
    this(redis, sql, null);
  }

  /// `shards` is null outside a cluster.
  public Box(RedisFunctions redis, SqlService sql, @Nullable Shards shards) {
    this.shards = shards;
    this.sql = sql;
    this.redis = redis;
  }

  @Override
  public void install(Environment environment) {
    Catalog catalog = environment.catalog();
    var bodies = new HashMap<String, Consumer<Call>>();
    new DataFunctions(environment).addTo(bodies);
    new TupleFunctions(catalog).addTo(bodies);
    new SchemaFunctions(environment, () -> firstSpaces == null ? environment.spaces() : firstSpaces)
        .addTo(bodies);
    var transactions = new TransactionFunctions(environment);
    transactions.addTo(bodies);
    if (sql != null) {
      new SqlFunctions(environment, sql, transactions).addTo(bodies);
    }
    if (shards != null) {
      new ClusterFunctions(environment, shards).addTo(bodies);
    }
    bodies.put("error_codes", call -> call.give(errorCodes()));
    bodies.put(
        "set_hooks",
        call -> environment.setHooks(new LuaHooks(environment, call.keep(1), call.keep(2))));
    var functions = new HashMap<String, HostFunction>();
    bodies.forEach((name, body) -> functions.put(name, Call.to(body)));
    if (redis != null) {
      functions.putAll(redis.functions(environment, transactions));
    }

    try (Transaction transaction = catalog.store().newTransaction();
        var spaces = new Spaces(catalog, transaction)) {
      transaction.beginDynamic();
      firstSpaces = spaces;
      try {
        environment.install(Box.class, "init", functions);
      } finally {
        firstSpaces = null;
        transaction.commit();
      }
    }
  }

  @Override
  public void close() {
    if (redis != null) {
      redis.close();
    }
  }

  private static byte[] errorCodes() {
    return Messages.encode(
        Arrays.stream(ErrorCode.values())
            .map(code -> List.of(code.name(), code.number(), code.template()))
            .toList());
  }
}
