package io.santoku.redis.hash;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.HASH;

import io.santoku.engine.HashValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.ItemSampler;
import io.santoku.redis.data.ItemScan;
import io.santoku.redis.data.ScanOptions;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.function.LongSupplier;

/// Reading fields without naming them: all at once, step by step, or at random.
final class ListingCommands {
  static final List<Command> ALL =
      List.of(
          lister("HGETALL key", 2, "Returns every field of a hash, with its value.")
              .handledBy(ListingCommands::pairs),
          lister("HKEYS key", 2, "Returns every field of a hash.")
              .handledBy(ListingCommands::fields),
          lister("HVALS key", 2, "Returns every value of a hash.")
              .handledBy(ListingCommands::values),
          lister(
                  "HSCAN key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
                  -3,
                  "Returns the next few fields of a hash.")
              .handledBy((call, arguments, _) -> scan(call, arguments)),
          lister("HRANDFIELD key [count [WITHVALUES]]", -2, "Returns random fields of a hash.")
              .handledBy(ListingCommands::random));

  private ListingCommands() {}

  private static CommandBuilder lister(String usage, int arity, String summary) {
    return HASH.command(usage, summary).arity(arity).flags(READONLY).key(1, KeyUse.READ);
  }

  private static void pairs(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.read(call);
    reply.map(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      reply.bulk(hash.name());
      reply.bulk(hash.value());
    }
  }

  private static void fields(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.read(call);
    reply.array(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      reply.bulk(hash.name());
    }
  }

  private static void values(Call call, Request arguments, Reply reply) {
    HashValue hash = Hashes.read(call);
    reply.array(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      reply.bulk(hash.value());
    }
  }

  private static void scan(Call call, Request arguments) {
    long cursor = ScanOptions.cursorAt(arguments, 2);
    HashValue hash = Hashes.read(call);
    ItemScan.reply(
        call,
        arguments,
        cursor,
        ValueType.HASH,
        hash,
        hash::scan,
        found -> found.add(hash.value()));
  }

  private static void random(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 2) {
      sample(call, arguments, reply);
      return;
    }
    HashValue hash = Hashes.read(call);
    if (hash.random()) {
      reply.bulk(hash.name());
    } else {
      reply.nil();
    }
  }

  private static void sample(Call call, Request arguments, Reply reply) {
    long count = Counts.signed(arguments, 2);
    boolean withValues = arguments.count() > 3;
    if (withValues && (arguments.count() > 4 || !arguments.is(3, "withvalues"))) {
      throw ErrorReply.syntax();
    }
    if (withValues && Math.abs(count) > Long.MAX_VALUE / 2) {
      throw new ErrorReply("ERR value is out of range");
    }
    HashValue hash = Hashes.read(call);
    LongSupplier itemBytes =
        () ->
            Reply.bulkBytes(hash.name().length())
                + (withValues ? Reply.bulkBytes(hash.value().length()) : 0);
    var sampler = new ItemSampler(call, hash, hash::random, itemBytes, count);
    boolean nestsPairs = withValues && reply.version() > 2;
    reply.array(withValues && !nestsPairs ? 2 * sampler.size() : sampler.size());
    sampler.forEach(() -> {
      if (nestsPairs) {
        reply.array(2);
      }
      reply.bulk(hash.name());
      if (withValues) {
        reply.bulk(hash.value());
      }
    });
  }
}
