package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Glob;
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
              .handledBy((call, arguments, _) ->
                  call.continueWith(KeyScan.ofEverything(call, Glob.of(arguments.bytes(1))))),
          GENERIC
              .command(
                  "SCAN cursor [MATCH pattern] [COUNT count] [TYPE type]",
                  "Returns the next few keys, and a cursor for the rest.")
              .arity(-2)
              .flags(READONLY)
              .locking(Locking.STEPS)
              .handledBy(ScanCommands::scan),
          GENERIC
              .command("RANDOMKEY", "Returns any one key.")
              .arity(1)
              .flags(READONLY)
              .locking(Locking.EVERYTHING)
              .handledBy(ScanCommands::randomKey));

  private static final int DEFAULT_COUNT = 10;
  private static final int MAX_CURSOR_BYTES = 128;

  private ScanCommands() {}

  private static void scan(Call call, Request arguments, Reply reply) {
    long cursor = parseCursor(arguments);
    Glob pattern = Glob.of(new byte[] {'*'});
    long count = DEFAULT_COUNT;
    boolean wantsStrings = true;
    for (int i = 2; i < arguments.count(); i++) {
      if (arguments.isFollowed(i, "match")) {
        pattern = Glob.of(arguments.bytes(++i));
      } else if (arguments.isFollowed(i, "count")) {
        count = arguments.integer(++i);
        if (count < 1) {
          throw ErrorReply.syntax();
        }
      } else if (arguments.isFollowed(i, "type")) {
        wantsStrings = arguments.is(++i, "string");
      } else if (arguments.is(i, "novalues")) {
        throw new ErrorReply("ERR NOVALUES option can only be used in HSCAN");
      } else {
        throw ErrorReply.syntax();
      }
    }
    call.continueWith(KeyScan.from(cursor, count, call, wantsStrings ? pattern : null));
  }

  private static long parseCursor(Request arguments) {
    try {
      return Long.parseUnsignedLong(arguments.excerpt(1, MAX_CURSOR_BYTES).stripLeading());
    } catch (NumberFormatException malformed) {
      throw new ErrorReply("ERR invalid cursor");
    }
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
