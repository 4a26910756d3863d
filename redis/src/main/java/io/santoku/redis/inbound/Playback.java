package io.santoku.redis.inbound;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Spool;
import io.santoku.network.Workspace;
import io.santoku.network.user.Users;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.Request;
import java.util.Set;

/// Repeats what another server has done, for a client that has no socket. It is not admitted as
/// others are: no role, limit or permission stops it, and nothing looks expired to it.
///
/// For one thread, whose stack must do for Lua.
final class Playback implements AutoCloseable {
  /// Besides writes and messages. A stream can make the server do nothing else.
  private static final Set<String> ALSO_ALLOWED =
      Set.of("select", "ping", "script|load", "script|flush");

  /// A server sends what came of these, and never the commands themselves.
  private static final Set<String> NEVER_SENT = Set.of("migrate", "sql");

  private final ServerState server;
  private final Workspace workspace;
  private final Transaction transaction;
  private final Call call;
  private final Client client;
  private final Spool replies;
  private final GrowableBuffer words;
  private final Request ownRequest = new Request();

  Playback(ServerState server, String clientName) {
    this.server = server;
    this.workspace = new Workspace(server.network(), server.store());
    this.transaction = workspace.transaction();
    this.call = new Call(server, workspace);
    this.client = new Client(server, server.network().innerConnection(clientName, workspace));
    this.replies = new Spool(workspace.allocator());
    this.words = new GrowableBuffer(workspace.allocator());
    client.logIn(new Users().defaultUser());
    client.reply.setBuffer(replies);
    call.serve(client);
    transaction.setAuthor(null);
    transaction.beginReplaying();
  }

  Store store() {
    return server.store();
  }

  Transaction transaction() {
    return transaction;
  }

  int database() {
    return client.database;
  }

  /// Makes sure that a transaction is running.
  void begin() {
    if (!transaction.isRunning()) {
      server.waitingRoom().awaitOffers();
      transaction.beginDynamicAgainstExclusive();
    }
  }

  /// Does nothing unless a transaction is running.
  void commit() {
    if (transaction.isRunning()) {
      workspace.committedAt(transaction.commit());
      transaction.reportMemory();
    }
  }

  /// The number is unsigned.
  void select(long database) throws UnusableDataException {
    int count = store().databaseCount();
    if (Long.compareUnsigned(database, count) >= 0) {
      throw new UnusableDataException(
          "database %s is used, but the setting 'databases' is only %d"
              .formatted(Long.toUnsignedString(database), count));
    }
    client.database = (int) database;
  }

  /// Throws unless the request is one that may be run.
  KnownCommand resolve(Request request) throws UnusableDataException {
    KnownCommand known = server.commands().resolve(request);
    if (known == null) {
      known = server.commands().resolveDeclared(request);
    }
    if (known == null) {
      throw refusal(request, "is not known to Santoku");
    }
    String name = known.command().name();
    if (!(known.isReplicated() || ALSO_ALLOWED.contains(name)) || NEVER_SENT.contains(name)) {
      throw refusal(request, "is not one that changes data");
    } else if (!known.command().accepts(request.count())) {
      throw refusal(request, "has the wrong number of arguments");
    }
    return known;
  }

  /// The other server sends only what has worked there, so an error means that the two differ.
  void run(Request request) throws UnusableDataException {
    KnownCommand known = resolve(request);
    if (known.command().name().equals("select") && request.isInteger(1)) {
      select(request.integer(1));
      return;
    }
    begin();
    try {
      call.meter().begin(known, 0);
      call.runNested(known, request);
      if (replies.length() > 0 && Memory.getByte(replies.address()) == '-') {
        String error = new Slice().wrap(replies.address() + 1, replies.length() - 1).toString();
        throw refusal(request, "fails here: " + UnusableDataException.printable(error.strip()));
      }
    } catch (MemoryExhaustedException full) {
      throw refusal(request, "finds no memory: " + full.getMessage());
    } finally {
      call.dynamic().end();
      call.meter().stop();
      replies.clear();
    }
  }

  /// Runs a command, given as words and perhaps one more argument.
  void run(String command, Slice... argument) throws UnusableDataException {
    words.clear(0);
    words.append(command.getBytes(US_ASCII));
    ownRequest.clear();
    long at = words.address();
    for (String word : command.split(" ", -1)) {
      ownRequest.add(at, word.length());
      at += word.length() + 1;
    }
    for (Slice last : argument) {
      ownRequest.add(last.address(), last.length());
    }
    run(ownRequest);
  }

  /// Throws unless the libraries of a payload could replace those that there are.
  void tryLibraries(Slice payload) throws UnusableDataException {
    begin();
    Transaction.Savepoint before = transaction.makeUndoable();
    try {
      run("FUNCTION FLUSH");
      run("FUNCTION RESTORE", payload);
    } finally {
      transaction.rollBackTo(before);
      server.scriptFacts().libraryChanges.incrementAndGet();
      commit();
    }
  }

  @Override
  public void close() {
    commit();
    replies.close();
    words.close();
    client.close();
    call.close();
    server.scriptFacts().libraryChanges.incrementAndGet();
    workspace.close();
  }

  private static UnusableDataException refusal(Request request, String problem) {
    String name = UnusableDataException.quote(request.slice(0));
    String subject =
        request.count() > 1 && !request.is(0, "auth")
            ? " " + UnusableDataException.quote(request.slice(1))
            : "";
    return new UnusableDataException("the command " + name + subject + " " + problem);
  }
}
