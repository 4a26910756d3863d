package io.santoku.redis.script;

import io.santoku.engine.Transaction;
import io.santoku.lua.LuaStack;
import io.santoku.network.Workspace;
import io.santoku.network.user.User;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// Runs commands for Lua that is not this door's, in that Lua's own dynamic transaction and on its
/// thread. A command's words are the whole of the stack.
public final class ProcedureCommands implements AutoCloseable {
  private final ServerState server;
  private final Transaction transaction;
  private final Workspace workspace;
  private final Call call;
  private final Client client;
  private final CommandRunner runner;
  private final BitSet grownDatabases = new BitSet();

  private boolean mayBeUndone;
  private boolean foundRoom;

  public ProcedureCommands(ServerState server, Transaction transaction, LuaStack stack) {
    this.server = server;
    this.transaction = transaction;
    this.workspace = new Workspace(server.network(), transaction);
    this.call = new Call(server, workspace);
    this.client = new Client(server, server.network().innerConnection("application", workspace));
    this.runner = new CommandRunner(call, stack, new Field.Names(stack), this::admit);
    client.reply.setBuffer(runner.spool);
    call.serve(client);
    transaction.setAuthor(null); // No one client wrote all of it.
  }

  /// Call it first. Returns whether the command writes or publishes.
  public boolean prepare(LuaStack stack) {
    if (!transaction.isRunning()) {
      server.waitingRoom().awaitOffers();
    }
    KnownCommand known = runner.find(stack);
    return known != null
        && (known.command().writes()
            || (known.isReplicated() && known.command().group() == Group.PUBSUB));
  }

  /// That of the command's keys. It may be one of [Slots]' marks for none and for several.
  public int slotOf(LuaStack stack) {
    return runner.slotOf(stack);
  }

  /// Pushes the reply and returns one, or else nil and an error and returns two.
  ///
  /// @param user null for one who has yet to log in
  /// @param mayBeUndone whether the caller may roll it back
  /// @param foundRoom whether the store had room when the transaction began
  public int run(
      LuaStack stack, @Nullable User user, int database, boolean mayBeUndone, boolean foundRoom) {
    client.database = database;
    if (user == null) {
      return runner.fail(stack, "NOAUTH Authentication required.");
    }
    this.mayBeUndone = mayBeUndone;
    this.foundRoom = foundRoom;
    client.logIn(user);
    call.dynamic().setFoundNoRoom(!foundRoom);
    try {
      return runner.runCommand(stack);
    } finally {
      call.meter().stop();
      runner.spool.clear();
    }
  }

  /// As the last command has left it.
  public int database() {
    return client.database;
  }

  /// Call it after each commit. Keys cannot be evicted any sooner.
  public void committedAt(long position) {
    workspace.committedAt(position);
    if (!grownDatabases.isEmpty()) {
      grownDatabases.stream().forEach(transaction::admit);
      grownDatabases.clear();
    }
  }

  @Override
  public void close() {
    runner.close();
    client.close();
    call.close();
    workspace.close();
  }

  private void admit(KnownCommand known) {
    Command command = known.command();
    call.dynamic().checkRole(command);
    String failure = command.writes() ? server.store().diskFailure() : null;
    if (command.locking() == Locking.DYNAMIC || command.locking() == Locking.OWN) {
      throw new ErrorReply("ERR This Redis command is not allowed from a procedure");
    } else if (mayBeUndone && command.has(Flag.ADMIN)) {
      throw new ErrorReply(
          "ERR This Redis command cannot be undone, so it is not allowed in a transaction");
    } else if (failure != null) {
      throw ErrorReply.diskFailure(failure);
    } else if (command.needsMemory()) {
      grownDatabases.set(client.database);
      if (!foundRoom || transaction.hasOutgrownLimit(client.database)) {
        throw ErrorReply.overMaxMemory();
      }
    }
    call.meter().begin(known, 0);
  }
}
