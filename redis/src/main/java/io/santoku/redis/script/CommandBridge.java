package io.santoku.redis.script;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.lua.LuaStack;
import io.santoku.network.ReplyBuffer;
import io.santoku.network.Spool;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.DoublePrinter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs the commands that a script calls for, under the rules of its flags.
///
/// Meanwhile the client's replies go to a spool, in the script's version of RESP. That, and any
/// `SELECT`, ends with the script.
final class CommandBridge implements AutoCloseable {
  private static final int KEPT_NUMBER_BYTES = 4 << 10;

  private final Call call;
  private final Field.Names names;
  private final ReplyReader reader;
  private final Request request = new Request();
  private final Spool spool;

  /// The text of the arguments that are numbers.
  private final GrowableBuffer numbers;

  /// Null between scripts.
  private @Nullable ReplyBuffer clientsBuffer;

  private int clientsVersion;
  private int clientsDatabase;
  private boolean isReadOnly;
  private boolean mayGrowWhenFull;
  private boolean hasWritten;

  CommandBridge(Call call, LuaStack stack, Field.Names names) {
    this.call = call;
    this.names = names;
    this.reader = new ReplyReader(stack, names);
    this.spool = new Spool(call.workspace().allocator());
    this.numbers = new GrowableBuffer(call.workspace().allocator());
  }

  /// Throws if the program may not start.
  void begin(Program program, boolean isCalledReadOnly) {
    isReadOnly = isCalledReadOnly || program.has(ScriptFlag.NO_WRITES);
    mayGrowWhenFull = program.has(ScriptFlag.ALLOW_OOM);
    hasWritten = false;
    if (program.flags() != null && !program.has(ScriptFlag.NO_WRITES)) {
      if (isCalledReadOnly) {
        throw new ErrorReply("ERR Can not execute a script with write flag using *_ro command.");
      }
      checkWritable(true);
    }
    Client client = call.client();
    clientsBuffer = client.reply.buffer();
    clientsVersion = client.reply.version();
    clientsDatabase = client.database;
    client.reply.setBuffer(spool);
    client.reply.setVersion(2);
  }

  /// Returns the version of RESP that the script had chosen.
  int end() {
    Client client = call.client();
    int version = client.reply.version();
    client.reply.setBuffer(Objects.requireNonNull(clientsBuffer));
    client.reply.setVersion(clientsVersion);
    client.database = clientsDatabase;
    clientsBuffer = null;
    spool.clear();
    return version;
  }

  int setVersion(LuaStack stack) {
    call.client().reply.setVersion((int) stack.number(1));
    return 0;
  }

  int runCommand(LuaStack stack) {
    spool.clear();
    try {
      KnownCommand known = resolve(stack, "ERR Unknown Redis command called from script");
      admit(known);
      call.runForScript(known, request);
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

  @Override
  public void close() {
    spool.close();
    numbers.close();
  }

  private int fail(LuaStack stack, String text) {
    stack.resize(0);
    stack.pushNil();
    names.beginTable(Field.ERR);
    stack.push(text);
    stack.set(-3);
    return 2;
  }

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
    KnownCommand known = call.server().commands().resolve(request);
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
    long end = number == 0 ? Decimals.write(start, 0) : DoublePrinter.write(start, number);
    request.add(start, (int) (end - start));
  }

  private void admit(KnownCommand known) {
    try {
      check(known);
    } catch (ErrorReply refusal) {
      call.meter().rejected(known);
      throw refusal;
    }
    if (known.command().writes() && !hasWritten) {
      hasWritten = call.server().scriptWatch().allowWrites();
      if (!hasWritten) {
        throw new ErrorReply("ERR The script has been killed");
      }
    }
  }

  private void check(KnownCommand known) {
    Command command = known.command();
    if (!command.accepts(request.count())) {
      throw new ErrorReply("ERR Wrong number of args calling Redis command from script");
    } else if (command.has(Flag.NOSCRIPT)) {
      throw new ErrorReply("ERR This Redis command is not allowed from script");
    }
    String denial = call.denial(known, request, Denial.Context.LUA, true);
    if (denial != null) {
      throw new ErrorReply("ERR ACL failure in script: " + denial);
    } else if (isReadOnly && known.isReplicated()) {
      throw new ErrorReply("ERR Write commands are not allowed from read-only scripts.");
    } else if (command.writes() && !hasWritten) {
      // Once a script has written, it is let finish.
      checkWritable(command.needsMemory());
    }
  }

  private void checkWritable(boolean needsMemory) {
    String failure = call.server().store().writeFailure();
    if (failure != null) {
      throw ErrorReply.diskFailure(failure);
    } else if (needsMemory && !mayGrowWhenFull && call.foundNoRoom()) {
      throw ErrorReply.overMaxMemory();
    }
  }
}
