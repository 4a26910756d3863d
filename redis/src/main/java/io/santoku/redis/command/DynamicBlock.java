package io.santoku.redis.command;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The running script, procedure or dynamic `EXEC`, as the commands inside it see it. It was
/// admitted without knowing what they would be, so their writes are admitted here.
public final class DynamicBlock {
  /// What a script demands of a write.
  public interface WriteRules {
    /// Throws an [ErrorReply] unless it may go ahead.
    void admitWrite(boolean needsMemory);
  }

  private final Call call;
  private boolean isInScript;
  private boolean foundNoRoom;
  private @Nullable WriteRules scriptRules;
  private @Nullable BooleanSupplier ending;

  DynamicBlock(Call call) {
    this.call = call;
  }

  /// As [Call#runNested], in a dynamic transaction that takes the command's locks as it goes.
  public void runForScript(KnownCommand known, Request arguments) {
    isInScript = true;
    try {
      call.runNested(known, arguments);
    } finally {
      isInScript = false;
    }
  }

  /// Runs what a script asks for other than by a command, under the same rules.
  public void asScript(Runnable work) {
    isInScript = true;
    try {
      work.run();
    } finally {
      isInScript = false;
    }
  }

  /// Those of the script that is about to run.
  public void setScriptRules(WriteRules rules) {
    scriptRules = rules;
  }

  /// For a nested command that finds only as it runs that it writes. Throws if it may not.
  public void admitNestedWrite(boolean needsMemory) {
    if (isInScript) {
      Objects.requireNonNull(scriptRules).admitWrite(needsMemory);
    } else {
      checkWritable(needsMemory);
    }
  }

  /// For the running dynamic command. Throws if the disk has failed, or memory is needed and full.
  public void checkWritable(boolean needsMemory) {
    String failure = call.server().store().diskFailure();
    if (failure != null) {
      throw ErrorReply.diskFailure(failure);
    } else if (needsMemory && foundNoRoom) {
      throw ErrorReply.overMaxMemory();
    }
  }

  /// Whether a database is a replica's, and the command not from its primary.
  public boolean isReadOnly(int database) {
    return call.server().store().isReadOnly(database) && !call.transaction().isReplaying();
  }

  /// Whether this is a replica that has lost its primary, and is set to serve no data then.
  public boolean isStale() {
    return call.server().store().role() != Role.PRIMARY
        && !call.transaction().isReplaying()
        && call.server().host().replicaOf().refusesStaleData();
  }

  /// For what uses data inside a script, which may have been allowed to start on such a replica.
  public void checkFresh() {
    if (isStale()) {
      throw new ErrorReply("ERR Can not execute the command on a stale replica");
    }
  }

  /// For a command that is nested in a script or a procedure. Throws if it would write to a
  /// replica.
  public void checkRole(Command command) {
    int database = command.reachesOtherDatabases() ? Store.SYSTEM_DATABASE : call.client().database;
    if (command.writes() && isReadOnly(database)) {
      throw ErrorReply.readOnlyReplica();
    }
  }

  /// Sets what runs last in the dynamic command that this one is nested in. That returns whether it
  /// had to roll back a SQL transaction.
  public void beforeEnd(BooleanSupplier action) {
    ending = action;
  }

  /// Call it before a dynamic command commits. Returns what [that action][#beforeEnd] does.
  public boolean end() {
    BooleanSupplier action = ending;
    ending = null;
    return action != null && action.getAsBoolean();
  }

  public boolean isInScript() {
    return isInScript;
  }

  /// Whether memory was full, with nothing to evict, when the block was admitted.
  public void setFoundNoRoom(boolean foundNoRoom) {
    this.foundNoRoom = foundNoRoom;
  }
}
