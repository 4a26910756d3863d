package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.memory.Slice;
import io.santoku.network.text.Glob;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.Merge;
import io.santoku.redis.command.Route;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Listing keys. `KEYS` and `SCAN` work in short steps, and hold up no other client.
public final class ScanCommands {
  public static final List<Command> ALL =
      List.of(
          GENERIC
              .command("KEYS pattern", "Returns every key that matches a pattern.")
              .arity(2)
              .flags(READONLY)
              .categories(Category.DANGEROUS)
              .locking(Locking.STEPS)
              .onEveryShard(Merge.JOINED)
              .handledBy((call, arguments, _) ->
                  call.continueWith(KeyScan.ofEverything(call, Glob.of(arguments.bytes(1))))),
          GENERIC
              .command(
                  "SCAN cursor [MATCH pattern] [COUNT count] [TYPE type]",
                  "Returns the next few keys, and a cursor for the rest.")
              .arity(-2)
              .flags(READONLY)
              .locking(Locking.STEPS)
              .route(new Route.ByCursor(1))
              .handledBy(ScanCommands::scan),
          GENERIC
              .command("RANDOMKEY", "Returns any one key.")
              .arity(1)
              .flags(READONLY)
              .locking(Locking.EVERYTHING)
              .onEveryShard(Merge.ANY)
              .handledBy(ScanCommands::randomKey));

  private ScanCommands() {}

  private static void scan(Call call, Request arguments, Reply reply) {
    long cursor = ScanOptions.cursorAt(arguments, 1);
    call.continueWith(KeyScan.from(cursor, call, ScanOptions.parse(arguments, 2, null)));
  }

  private static void randomKey(Call call, Request arguments, Reply reply) {
    Slice key = call.databases().randomKey(call.client().database);
    if (key == null) {
      reply.nil();
    } else {
      reply.bulk(key);
    }
  }
}
