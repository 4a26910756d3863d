package io.santoku.memcached;

import io.santoku.engine.KeyRuleException;
import io.santoku.engine.KeyRules;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.stats.Counters;
import io.santoku.memcached.binary.BinaryParser;
import io.santoku.memcached.cache.Cache;
import io.santoku.memcached.cache.DelayedFlush;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Statistics;
import io.santoku.memcached.stats.Tally;
import io.santoku.memcached.text.TextParser;
import io.santoku.network.Connection;
import io.santoku.network.Freshness;
import io.santoku.network.Guest;
import io.santoku.network.NetworkCounter;
import io.santoku.network.Worker;
import io.santoku.network.Workspace;
import org.jspecify.annotations.Nullable;

/// Takes each request through [Admission], locks its key, runs it and answers. There is one for
/// each event loop.
///
/// Its methods return false when the connection has been parked. The request has then changed and
/// counted nothing, and will be parsed again.
final class Dispatcher implements BatchRunner, Worker.Local {
  private final Transaction transaction;
  private final Counters<NetworkCounter>.Local counters;
  private final Parser text = new TextParser();
  private final Parser binary = new BinaryParser();
  private final Batch batch;
  private final Admission admission;
  private final Tally tally;
  private final Cache cache;
  private final SessionCommands sessionCommands;
  private final int database;

  /// Whether the rest of the batch needs [no checks][Admission#waivesChecks].
  private boolean areChecksWaived;

  Dispatcher(Host host, Statistics statistics, DelayedFlush delayedFlush, Workspace workspace) {
    this.transaction = workspace.transaction();
    this.counters = workspace.counters();
    this.database = host.database();
    this.batch = new Batch(host, workspace);
    this.admission = new Admission(host, transaction);
    this.tally = statistics.newTally();
    this.cache = new Cache(workspace, host.database(), host::maxItemBytes, delayedFlush, tally);
    this.sessionCommands = new SessionCommands(statistics, tally);
  }

  @Override
  public Parser parserFor(long firstInput) {
    return BinaryParser.recognizes(firstInput) ? binary : text;
  }

  @Override
  public int serve(MemcachedSession session, Parser parser, long input, int length) {
    int size = batch.read(session, parser, input, input + length);
    int done = 0;
    int commands = 0;
    areChecksWaived = size > 1 && admission.waivesChecks(session.guest());
    for (int i = 0; i < size && session.connection.canRun(); i++) {
      Request request = batch.get(i);
      if (!answer(session, parser, request)) {
        break;
      }
      done += request.bytes;
      commands += request.moreKeys == null ? 1 : 0;
      if (!session.movePast(request)) {
        break;
      }
    }
    counters.add(NetworkCounter.REQUESTS, commands);
    counters.add(NetworkCounter.MEMCACHED_REQUESTS, commands);
    session.guest().countCommands(commands);
    cache.trim();
    return done;
  }

  @Override
  public void expect(Parser parser, @Nullable KeyList openKeys, long input, int length) {
    batch.expectFirst(parser, openKeys, input, input + length);
  }

  @Override
  public void close() {
    batch.close();
    cache.close();
    tally.close();
  }

  private boolean answer(MemcachedSession session, Parser parser, Request request) {
    areChecksWaived &= request.operation.hasKey() && transaction.hasRoom(database);
    if (areChecksWaived) {
      request.hasRoom = true;
      if (!runLocked(session.connection, session.guest(), request, request.writes())) {
        return false;
      }
    } else if (!request.operation.usesData()) {
      sessionCommands.run(session, parser, request, session.connection.outbox());
    } else if (!admitAndRun(session.connection, session.guest(), request)) {
      return false;
    }
    if (request.failure != null) {
      tally.failed(request.failure);
      request.replies.fail(request, request.failure, session.connection.outbox());
    }
    return true;
  }

  private boolean admitAndRun(Connection connection, Guest guest, Request request) {
    Failure refusal = admission.check(guest, request);
    if (refusal != null) {
      request.refuse(refusal);
      return true;
    }
    Freshness freshness = admission.freshness(connection);
    if (freshness == Freshness.PENDING) {
      return false;
    } else if (freshness == Freshness.UNKNOWN) {
      request.refuse(Failure.unavailable(Freshness.WHY_UNKNOWN));
      return true;
    }
    boolean writes = request.writes();
    if (guest.waitsOutPause(writes)) {
      return false;
    }
    if (!admission.makeRoom(request)) {
      request.refuseValue(Failure.NO_MEMORY);
      if (request.operation == Operation.REFUSE) {
        return true;
      }
    }
    if (writes && admission.isBacklogged()) {
      connection.retrySoon();
      return false;
    }
    return runLocked(connection, guest, request, writes);
  }

  private boolean runLocked(Connection connection, Guest guest, Request request, boolean writes) {
    if (request.operation.hasKey()) {
      transaction.locks().addKey(request.keyHash);
    } else {
      transaction.locks().addEveryPartition();
    }
    KeyRules rules = transaction.store().keyRules();
    boolean isRuled = rules != null && writes && addRuleLocks(request, rules);
    if (!connection.tryBegin()) {
      return false;
    }
    try {
      if (!transaction.enforcement().isUnder(rules)) {
        connection.letOthersRun();
        return false;
      }
      // A pause begins under every lock, so only this second look is sure to see it.
      if (guest.waitsOutPause(writes) || guest.standsBack(transaction.locks())) {
        return false;
      }
      Outcome outcome = run(request, isRuled);
      if (request.failure == null) {
        request.replies.answer(request, outcome, cache.item(), connection.outbox());
      }
      return true;
    } finally {
      connection.commit();
    }
  }

  /// Returns whether the write names a key of a table over keys.
  private boolean addRuleLocks(Request request, KeyRules rules) {
    if (!request.operation.hasKey()) {
      rules.addAllLocks(transaction.locks());
      return false;
    }
    rules.addLocks(request.key, transaction.locks());
    return rules.cover(request.key);
  }

  private Outcome runEnforcing(Request request) {
    Outcome[] outcome = {Outcome.NOT_STORED};
    transaction.enforcement().enforcing(() -> outcome[0] = cache.run(request));
    return outcome[0];
  }

  private Outcome run(Request request, boolean isRuled) {
    try {
      return isRuled ? runEnforcing(request) : cache.run(request);
    } catch (KeyRuleException refusal) {
      request.refuse(Failure.malformed(String.valueOf(refusal.getMessage())));
    } catch (Rejection rejection) {
      request.refuse(rejection.failure());
    } catch (MemoryExhaustedException full) {
      request.refuse(Failure.NO_MEMORY);
    }
    return Outcome.NOT_STORED;
  }
}
