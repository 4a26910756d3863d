package io.santoku.redis.set;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SET;

import io.santoku.engine.SetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.Handler;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.ItemSampler;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Reading and removing members at random.
final class RandomMemberCommands {
  static final List<Command> ALL =
      List.of(
          SET.command("SRANDMEMBER key [count]", "Returns random members of a set.")
              .arity(-2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(
                  withOptionalCount(RandomMemberCommands::peek, RandomMemberCommands::sample)),
          SET.command("SPOP key [count]", "Removes and returns random members of a set.")
              .arity(-2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.READ_AND_DELETE)
              .handledBy(
                  withOptionalCount(RandomMemberCommands::pop, RandomMemberCommands::popMany)));

  private RandomMemberCommands() {}

  private static Handler withOptionalCount(Handler without, Handler with) {
    return (call, arguments, reply) -> {
      switch (arguments.count()) {
        case 2 -> without.run(call, arguments, reply);
        case 3 -> with.run(call, arguments, reply);
        default -> throw ErrorReply.syntax();
      }
    };
  }

  private static void peek(Call call, Request arguments, Reply reply) {
    SetValue set = Sets.read(call);
    if (set.random()) {
      reply.bulk(set.name());
    } else {
      reply.nil();
    }
  }

  private static void sample(Call call, Request arguments, Reply reply) {
    long count = Counts.signed(arguments, 2);
    SetValue set = Sets.read(call);
    var sampler =
        new ItemSampler(call, set, set::random, () -> Reply.bulkBytes(set.name().length()), count);
    reply.array(sampler.size());
    sampler.forEach(() -> reply.bulk(set.name()));
  }

  private static void pop(Call call, Request arguments, Reply reply) {
    SetValue set = Sets.write(call);
    if (set.isEmpty()) {
      reply.nil();
    } else {
      popOne(set, reply);
    }
  }

  private static void popMany(Call call, Request arguments, Reply reply) {
    long count = Counts.notNegative(arguments, 2);
    SetValue set = Sets.write(call);
    if (count >= set.size()) {
      Sets.replyWithMembers(set, reply);
      set.clear(Cause.SPOP);
      return;
    }
    reply.set(count);
    for (long i = 0; i < count; i++) {
      popOne(set, reply);
    }
  }

  private static void popOne(SetValue set, Reply reply) {
    set.random();
    reply.bulk(set.name());
    set.remove(set.name(), Cause.SPOP);
  }
}
