package io.santoku.redis.script;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.lua.LuaStack;
import io.santoku.network.Spool;
import io.santoku.network.text.Digits;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandFinder;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.DoublePrinter;
import org.jspecify.annotations.Nullable;

/// Host functions that take a command's words from Lua, and give its reply, or else nil and an
/// error. The client's replies must be going to the [#spool].
final class CommandRunner implements AutoCloseable {
  private static final int KEPT_NUMBER_BYTES = 4 << 10;
  private static final String UNKNOWN = "ERR Unknown Redis command called from script";

  /// What its owner demands of a command.
  interface Rules {
    /// Throws an [ErrorReply] unless a command that the user is permitted may run now.
    void admit(KnownCommand known);
  }

  final Spool spool;

  private final Call call;
  private final CommandFinder commands;
  private final Rules rules;
  private final Field.Names names;
  private final ReplyReader reader;
  private final Request request = new Request();

  /// The text of the arguments that are numbers.
  private final GrowableBuffer numbers;

  CommandRunner(Call call, LuaStack stack, Field.Names names, Rules rules) {
    this.call = call;
    this.commands = new CommandFinder(call.server().commands());
    this.rules = rules;
    this.names = names;
    this.reader = new ReplyReader(stack, names);
    this.spool = new Spool(call.workspace().allocator());
    this.numbers = new GrowableBuffer(call.workspace().allocator());
  }

  int runCommand(LuaStack stack) {
    spool.clear();
    try {
      KnownCommand known = resolve(stack, UNKNOWN);
      admit(known);
      call.dynamic().runForScript(known, request);
    } catch (ErrorReply refusal) {
      call.refuse(refusal);
    } catch (MemoryExhaustedException full) {
      spool.clear();
      call.refuse(Call.outOfMemory(full));
    } finally {
      request.clear();
    }
    boolean failed = Memory.getByte(spool.address()) == '-';
    if (failed) {
      stack.pushNil();
    }
    if (!reader.push(spool.address())) {
      return fail(stack, "ERR reached lua stack limit, or the reply has too many elements");
    }
    return failed ? 2 : 1;
  }

  int isPermitted(LuaStack stack) {
    try {
      KnownCommand known = resolve(stack, "ERR Invalid command passed to redis.acl_check_cmd()");
      if (!known.command().accepts(request.count())) {
        throw new ErrorReply("ERR Wrong number of args for redis.acl_check_cmd()");
      }
      stack.push(call.denial(known, request, Denial.Context.LUA, false) == null);
      return 1;
    } catch (ErrorReply refusal) {
      return fail(stack, refusal.text());
    } finally {
      request.clear();
    }
  }

  /// Null if running it would be refused.
  @Nullable KnownCommand find(LuaStack stack) {
    try {
      return resolve(stack, UNKNOWN);
    } catch (ErrorReply refusal) {
      return null;
    } finally {
      request.clear();
    }
  }

  /// That of the keys of the command on the stack, as [Command#slotOf] gives it.
  int slotOf(LuaStack stack) {
    try {
      Command command = resolve(stack, UNKNOWN).command();
      return command.accepts(request.count()) ? command.slotOf(request) : Slots.NONE;
    } catch (ErrorReply refusal) {
      return Slots.NONE;
    } finally {
      request.clear();
    }
  }

  @Override
  public void close() {
    spool.close();
    numbers.close();
  }

  int fail(LuaStack stack, String text) {
    stack.resize(0);
    stack.pushNil();
    names.beginTable(Field.ERR);
    stack.push(text);
    stack.set(-3);
    return 2;
  }

  /// Makes the values on the stack the request, until that is cleared.
  private KnownCommand resolve(LuaStack stack, String ifUnknown) {
    int count = stack.size();
    if (count == 0) {
      throw new ErrorReply("ERR Please specify at least one argument for this redis lib call");
    }
    numbers.clear(KEPT_NUMBER_BYTES);
    for (int index = 1; index <= count; index++) {
      switch (stack.type(index)) {
        case STRING -> request.add(stack.string(index), stack.lastLength());
        case NUMBER -> addNumber(stack.number(index), count - index + 1);
        default ->
            throw new ErrorReply("ERR Lua redis lib command arguments must be strings or integers");
      }
    }
    KnownCommand known = commands.resolve(request);
    if (known == null) {
      throw new ErrorReply(ifUnknown);
    }
    return known;
  }

  /// With every digit, where Lua itself would keep 14. The first one makes room for all the rest,
  /// so that none moves.
  private void addNumber(double number, int argumentsLeft) {
    numbers.reserve((long) argumentsLeft * DoublePrinter.MAX_BYTES);
    long start = numbers.extend(DoublePrinter.MAX_BYTES);
    long end = number == 0 ? Digits.writeSigned(start, 0) : DoublePrinter.write(start, number);
    request.add(start, (int) (end - start));
  }

  private void admit(KnownCommand known) {
    try {
      check(known);
      rules.admit(known);
    } catch (ErrorReply refusal) {
      call.meter().rejected(known);
      throw refusal;
    }
  }

  private void check(KnownCommand known) {
    Command command = known.command();
    if (!command.accepts(request.count())) {
      throw new ErrorReply("ERR Wrong number of args calling Redis command from script");
    } else if (command.has(Flag.NOSCRIPT)) {
      throw new ErrorReply("ERR This Redis command is not allowed from script");
    }
    Shard shard = call.server().store().shard();
    int slot = shard == null ? Slots.NONE : command.slotOf(request);
    if (shard != null && command.needsOtherStores(request)) {
      throw command.refusalInside("a script");
    } else if (slot == Slots.SEVERAL) {
      throw new ErrorReply("ERR Script attempted to access keys that do not hash to the same slot");
    } else if (shard != null
        && command.firstKey() != 0
        && slot != Slots.NONE
        && !shard.owns(slot)) {
      throw new ErrorReply("ERR Script attempted to access a non local key in a cluster node");
    }
    String denial = call.denial(known, request, Denial.Context.LUA, true);
    if (denial != null) {
      throw new ErrorReply("ERR ACL failure in script: " + denial);
    }
  }
}
