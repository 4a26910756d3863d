package io.santoku.redis.string;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STRING;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.CommonSubsequence;
import java.util.List;

/// Working on parts of strings.
public final class SubstringCommands {
  public static final List<Command> ALL =
      List.of(
          STRING
              .command("STRLEN key", "Returns the length of a string.")
              .arity(2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.INSPECT)
              .handledBy((call, _, reply) -> reply.integer(Strings.read(call, 1).value().length())),
          STRING
              .command("APPEND key value", "Adds to the end of a string, creating it if need be.")
              .arity(3)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .traits(Trait.SOMETIMES_LONG)
              .handledBy(SubstringCommands::append),
          STRING
              .command("GETRANGE key start end", "Returns part of a string.")
              .arity(4)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(SubstringCommands::getRange),
          STRING
              .command("SUBSTR key start end", "The old name of GETRANGE.")
              .arity(4)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(SubstringCommands::getRange),
          STRING
              .command(
                  "SETRANGE key offset value",
                  "Overwrites part of a string, padding it with zeros.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.UPDATE)
              .handledBy(SubstringCommands::setRange),
          STRING
              .command(
                  "LCS key1 key2 [LEN] [IDX] [MINMATCHLEN min-match-len] [WITHMATCHLEN]",
                  "Finds the longest common subsequence of two strings.")
              .arity(-3)
              .flags(READONLY)
              .keys(1, 2, 1, KeyUse.READ)
              .handledBy(SubstringCommands::commonSubsequence));

  private SubstringCommands() {}

  private static void append(Call call, Request arguments, Reply reply) {
    Entry entry = Strings.write(call, 1);
    write(call, entry, entry.value().length(), arguments.slice(2), Cause.APPEND);
    reply.integer(entry.value().length());
  }

  private static void setRange(Call call, Request arguments, Reply reply) {
    long offset = arguments.integer(2);
    if (offset < 0) {
      throw new ErrorReply("ERR offset is out of range");
    }
    Entry entry = Strings.write(call, 1);
    if (arguments.length(3) > 0) {
      write(call, entry, offset, arguments.slice(3), Cause.SETRANGE);
    }
    reply.integer(entry.value().length());
  }

  private static void write(Call call, Entry entry, long offset, Slice bytes, Cause cause) {
    if (offset > call.server().host().maxBulkBytes() - bytes.length()) {
      throw new ErrorReply("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    entry.writeRange((int) offset, bytes, cause);
  }

  private static void getRange(Call call, Request arguments, Reply reply) {
    long start = arguments.integer(2);
    long end = arguments.integer(3);
    Slice value = Strings.read(call, 1).value();
    long first = Math.max(start < 0 ? start + value.length() : start, 0);
    long last = Math.min(Math.max(end < 0 ? end + value.length() : end, 0), value.length() - 1L);
    if (first > last || (start < 0 && start > end)) {
      reply.bulk("");
    } else {
      reply.bulk(value.address() + first, (int) (last - first + 1));
    }
  }

  private static void commonSubsequence(Call call, Request arguments, Reply reply) {
    Entry one = call.read(1);
    Entry other = call.other(call.client().database, 2);
    other.countRead();
    if (isOfAnotherType(one) || isOfAnotherType(other)) {
      throw new ErrorReply("ERR The specified keys must contain string values");
    }
    Slice first = one.value();
    Slice second = other.value();

    boolean wantsLength = false;
    boolean wantsRanges = false;
    boolean withLengths = false;
    long minLength = 0;
    for (int i = 3; i < arguments.count(); i++) {
      if (arguments.is(i, "len")) {
        wantsLength = true;
      } else if (arguments.is(i, "idx")) {
        wantsRanges = true;
      } else if (arguments.is(i, "withmatchlen")) {
        withLengths = true;
      } else if (arguments.isFollowed(i, "minmatchlen")) {
        minLength = arguments.integer(++i);
      } else {
        throw ErrorReply.syntax();
      }
    }
    if (wantsLength && wantsRanges) {
      throw new ErrorReply("ERR If you want both the length and indexes, please just use IDX.");
    }
    if (CommonSubsequence.workingBytes(first.length(), second.length())
        > call.server().host().maxBulkBytes()) {
      throw new ErrorReply(
          "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
    }

    var common = CommonSubsequence.of(first.toByteArray(), second.toByteArray());
    if (wantsRanges) {
      replyRanges(common, minLength, withLengths, reply);
    } else if (wantsLength) {
      reply.integer(common.length());
    } else {
      reply.bulk(common.bytes());
    }
  }

  private static boolean isOfAnotherType(Entry entry) {
    return entry.exists() && !entry.holds(ValueType.STRING);
  }

  private static void replyRanges(
      CommonSubsequence common, long minLength, boolean withLengths, Reply reply) {
    var matches = common.matches().stream().filter(match -> match.length() >= minLength).toList();
    reply.map(2);
    reply.bulk("matches");
    reply.array(matches.size());
    for (CommonSubsequence.Match match : matches) {
      reply.array(withLengths ? 3 : 2);
      replyRange(match.startA(), match.endA(), reply);
      replyRange(match.startB(), match.endB(), reply);
      if (withLengths) {
        reply.integer(match.length());
      }
    }
    reply.field("len", common.length());
  }

  private static void replyRange(int start, int end, Reply reply) {
    reply.array(2);
    reply.integer(start);
    reply.integer(end);
  }
}
