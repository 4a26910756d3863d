package io.santoku.redis.script;

import io.santoku.lua.LuaStack;
import io.santoku.network.ReplyBuffer;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.DynamicBlock;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.ErrorReply;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs the commands that a script calls for, under the rules of its flags.
///
/// Meanwhile the client's replies go to a spool, in the script's version of RESP. That, and any
/// `SELECT`, ends with the script.
final class CommandBridge implements DynamicBlock.WriteRules, AutoCloseable {
  final CommandRunner runner;

  private final Call call;

  /// Null between scripts.
  private @Nullable ReplyBuffer clientsBuffer;

  private int clientsVersion;
  private int clientsDatabase;
  private boolean isReadOnly;
  private boolean mayGrowWhenFull;
  private boolean hasWritten;

  CommandBridge(Call call, LuaStack stack, Field.Names names) {
    this.call = call;
    this.runner = new CommandRunner(call, stack, names, this::admit);
  }

  /// Throws if the program may not start.
  void begin(Program program, boolean isCalledReadOnly) {
    call.dynamic().setScriptRules(this);
    isReadOnly = isCalledReadOnly || program.has(ScriptFlag.NO_WRITES);
    mayGrowWhenFull = program.has(ScriptFlag.ALLOW_OOM);
    hasWritten = false;
    if (program.has(ScriptFlag.NO_CLUSTER)) {
      call.refuseInCluster("ERR Can not run script on cluster, 'no-cluster' flag is set.");
    }
    if (program.flags() != null && !program.has(ScriptFlag.NO_WRITES)) {
      if (isCalledReadOnly) {
        throw new ErrorReply("ERR Can not execute a script with write flag using *_ro command.");
      } else if (call.dynamic().isReadOnly(call.client().database)) {
        throw new ErrorReply("READONLY Can not run script with write flag on readonly replica");
      }
      checkWritable(true);
    }
    if (call.dynamic().isStale() && !program.has(ScriptFlag.ALLOW_STALE)) {
      throw ErrorReply.staleReplica();
    }
    Client client = call.client();
    clientsBuffer = client.reply.buffer();
    clientsVersion = client.reply.version();
    clientsDatabase = client.database;
    client.reply.setBuffer(runner.spool);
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
    runner.spool.clear();
    return version;
  }

  int setVersion(LuaStack stack) {
    call.client().reply.setVersion((int) stack.number(1));
    return 0;
  }

  /// Throws unless the script may write now. Once it has written, it is let finish.
  @Override
  public void admitWrite(boolean needsMemory) {
    if (isReadOnly) {
      throw readOnly();
    } else if (!hasWritten) {
      checkWritable(needsMemory);
      hasWritten = call.server().scriptWatch().allowWrites();
      if (!hasWritten) {
        throw new ErrorReply("ERR The script has been killed");
      }
    }
  }

  @Override
  public void close() {
    runner.close();
  }

  private void admit(KnownCommand known) {
    Command command = known.command();
    if (!command.has(Flag.STALE)) {
      call.dynamic().checkFresh();
    }
    if (command.writes()) {
      if (!isReadOnly) {
        call.dynamic().checkRole(command);
      }
      admitWrite(command.needsMemory());
    } else if (isReadOnly && known.isReplicated()) {
      throw readOnly();
    }
  }

  private static ErrorReply readOnly() {
    return new ErrorReply("ERR Write commands are not allowed from read-only scripts.");
  }

  private void checkWritable(boolean needsMemory) {
    call.dynamic().checkWritable(needsMemory && !mayGrowWhenFull);
  }
}
