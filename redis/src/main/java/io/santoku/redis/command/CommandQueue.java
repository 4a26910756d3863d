package io.santoku.redis.command;

import io.santoku.engine.KeyRules;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.shard.Slots;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The commands between `MULTI` and `EXEC`, kept off-heap, and the locks that they will need.
public final class CommandQueue implements AutoCloseable {
  private final GrowableBuffer requests;
  private final LockSet locks = new LockSet();

  /// Those by which [#locks] has the locks of tables over keys.
  private @Nullable KeyRules rules;

  private int size;
  private int slot = Slots.NONE;
  private int statementSlot = Slots.NONE;
  private boolean writes;
  private boolean usesData;
  private boolean reachesOtherDatabases;
  private boolean needsMemory;
  private boolean replicated;
  private boolean dynamic;
  private boolean spoiled;

  CommandQueue(Allocator allocator) {
    this.requests = new GrowableBuffer(allocator);
  }

  public void add(
      KnownCommand known, Request request, long firstKeyHash, int itsSlot, ServerState server) {
    if (!spoiled) {
      Command command = known.command();
      followRules(server.store().keyRules(), server.commands());
      request.appendTo(requests);
      if (rules != null) {
        command.addRuleLocks(request, rules, locks);
      }
      command.addLocks(request, firstKeyHash, server.store(), locks);
      writes |= command.writes();
      usesData |= command.usesData();
      reachesOtherDatabases |= command.reachesOtherDatabases();
      needsMemory |= command.needsMemory();
      boolean isOpenEnded = command.locking() == Locking.OWN;
      replicated |= isOpenEnded || known.isReplicated(server, request);
      dynamic |=
          isOpenEnded
              || command.locking() == Locking.DYNAMIC
              || command.changesSharedUsers(request, server.store());
      slot = Slots.common(slot, itsSlot);
      size++;
    }
  }

  /// Adds to its locks if the rules have changed since its commands were queued.
  @SuppressWarnings("ReferenceEquality")
  public void followRules(@Nullable KeyRules current, CommandTable commands) {
    if (current != rules && current != null) {
      forEach(queued ->
          Objects.requireNonNull(commands.resolve(queued))
              .command()
              .addRuleLocks(queued, current, locks));
    }
    rules = current;
  }

  public int size() {
    return size;
  }

  /// In a cluster, that of all its keys.
  public int slot() {
    return slot;
  }

  /// In a cluster, one of the shard that its first pinned SQL statement needs.
  public int statementSlot() {
    return statementSlot;
  }

  public void setStatementSlot(int slot) {
    statementSlot = slot;
  }

  public int bytes() {
    return requests.length();
  }

  public LockSet locks() {
    return locks;
  }

  public boolean writes() {
    return writes;
  }

  public boolean usesData() {
    return usesData;
  }

  public boolean reachesOtherDatabases() {
    return reachesOtherDatabases;
  }

  public boolean needsMemory() {
    return needsMemory;
  }

  public boolean isReplicated() {
    return replicated;
  }

  public boolean isDynamic() {
    return dynamic;
  }

  /// Notes that a command was refused, so that none of them may run.
  public void spoil() {
    spoiled = true;
  }

  public boolean isSpoiled() {
    return spoiled;
  }

  public void forEach(Consumer<Request> action) {
    var parser = new RequestParser();
    var request = new Request();
    long end = requests.address() + requests.length();
    try {
      for (long at = requests.address(); at < end; action.accept(request)) {
        at += parser.parse(at, end, request);
      }
    } catch (ProtocolException e) {
      throw new AssertionError("a queued request cannot be read back", e);
    }
  }

  @Override
  public void close() {
    requests.close();
  }
}
