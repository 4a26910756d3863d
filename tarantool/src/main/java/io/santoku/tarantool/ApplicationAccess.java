package io.santoku.tarantool;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Space;
import io.santoku.tarantool.box.Shards;
import java.util.concurrent.CompletableFuture;

/// Turns what an application does with a cluster's spaces into the requests that a client would
/// send.
///
/// @param commands a link whose CALLs are Redis commands
record ApplicationAccess(ShardedSpaces spaces, ShardLink commands, int shardCount)
    implements Shards.Access {
  @Override
  public CompletableFuture<byte[]> use(Shards.Use use) {
    Request request = requestFor(use);
    Space space = use.space();
    return told(
        switch (use.operation()) {
          case INSERT, REPLACE, UPSERT, UPDATE, DELETE, SELECT ->
              spaces.run(space, request, Inquiry.Kind.TUPLES);
          case GET -> spaces.run(space, request, Inquiry.Kind.GET);
          case COUNT -> spaces.run(space, request, Inquiry.Kind.COUNT);
          case SIZE -> spaces.run(space, request, Inquiry.Kind.SIZE);
          case MEMORY -> spaces.run(space, request, Inquiry.Kind.BYTES);
          case WALK -> spaces.walk(space, request, use.after());
        });
  }

  @Override
  public CompletableFuture<byte[]> call(byte[] key, byte[] function, byte[] arguments) {
    return told(spaces.call(key, Request.call(function, arguments)));
  }

  @Override
  public CompletableFuture<byte[]> callEverywhere(byte[] function, byte[] arguments) {
    return told(spaces.callEverywhere(Request.call(function, arguments)));
  }

  @Override
  public CompletableFuture<byte[]> command(int slot, byte[] arguments) {
    return told(
        commands.ask(Shard.numberOf(slot, shardCount), Request.call(new byte[0], arguments)));
  }

  private static Request requestFor(Shards.Use use) {
    var request = new Request();
    request.type =
        switch (use.operation()) {
          case INSERT -> RequestType.INSERT;
          case REPLACE -> RequestType.REPLACE;
          case UPSERT -> RequestType.UPSERT;
          case UPDATE -> RequestType.UPDATE;
          case DELETE -> RequestType.DELETE;
          case GET, SELECT, COUNT, SIZE, MEMORY, WALK -> RequestType.SELECT;
        };
    request.spaceId = use.space().id();
    request.indexId = use.indexId();
    request.iterator = use.iterator();
    request.key = use.key();
    request.tuple = request.type == RequestType.UPDATE ? use.operations() : use.tuple();
    if (request.type == RequestType.UPSERT) {
      request.operations = use.operations();
    }
    request.indexBase = 1;
    request.offset = use.offset();
    request.limit = use.limit();
    return request;
  }

  /// Lua is to get the refusal itself, and not what a chain of futures wraps it in.
  private static CompletableFuture<byte[]> told(CompletableFuture<byte[]> results) {
    return results.exceptionallyCompose(
        failure -> CompletableFuture.failedFuture(ShardLink.errorOf(failure)));
  }
}
