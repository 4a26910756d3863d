package io.santoku.redis.string;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STRING;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Deleting a string only if it is as expected.
final class ComparisonCommands {
  static final List<Command> ALL =
      List.of(
          STRING
              .command("DIGEST key", "Returns a short hash of a string, to compare it by later.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy(ComparisonCommands::digest),
          STRING
              .command(
                  "DELEX key [" + Comparison.USAGE + "]", "Deletes a key if a comparison holds.")
              .arity(-2)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .keyUseFrom(ComparisonCommands::keyUseOfDelete)
              .handledBy((call, arguments, reply) -> reply.flag(deleteIf(call, arguments))),
          STRING
              .command("DELIFEQ key value", "Deletes a key if it holds this string.")
              .arity(3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.DELETE)
              .handledBy(ComparisonCommands::deleteIfEqual));

  private ComparisonCommands() {}

  private static void digest(Call call, Request arguments, Reply reply) {
    Entry entry = Strings.read(call, 1);
    if (entry.exists()) {
      reply.bulk(Digests.of(entry.value()));
    } else {
      reply.nil();
    }
  }

  private static boolean deleteIf(Call call, Request arguments) {
    if (arguments.count() == 2) {
      return Strings.deleteIfPresent(call.peek(1));
    }
    if (arguments.count() != 4) {
      throw ErrorReply.wrongArity("delex");
    }
    Entry entry = call.read(1);
    if (!entry.exists()) {
      return false;
    }
    if (!entry.holds(ValueType.STRING)) {
      throw new ErrorReply("ERR Key should be of string type if conditions are specified");
    }
    Comparison comparison = Comparison.optionAt(arguments, 2);
    if (comparison == null) {
      throw new ErrorReply("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
    }
    return comparison.holds(entry, arguments, 3) && Strings.deleteIfPresent(entry);
  }

  private static KeyUse keyUseOfDelete(Request arguments) {
    return Comparison.optionAt(arguments, 2) == null ? KeyUse.DELETE : KeyUse.REMOVE_PART;
  }

  private static void deleteIfEqual(Call call, Request arguments, Reply reply) {
    Entry entry = call.write(1);
    reply.flag(Comparison.EQUAL.holds(entry, arguments, 2) && Strings.deleteIfPresent(entry));
  }
}
