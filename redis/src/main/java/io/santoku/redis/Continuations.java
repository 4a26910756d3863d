package io.santoku.redis;

import io.santoku.engine.KeyRules;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.redis.blocking.BlockedClient;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// Carries on with commands that have left a [SteppedJob] or an [Awaited] behind.
final class Continuations {
  private static final long JOB_SLICE_NANOS = 500_000;

  private final Call call;
  private final Admission admission;
  private final Transaction transaction;

  Continuations(Call call, Admission admission) {
    this.call = call;
    this.admission = admission;
    this.transaction = call.transaction();
  }

  static boolean isUnfinished(Client client) {
    return client.job() != null || client.awaited() != null;
  }

  /// Ends a blocked client's wait if its turn has come, so that its command can run again.
  static boolean takesTurn(Client client) {
    BlockedClient blocked = client.visitor().blocked();
    boolean hasTurn = blocked != null && blocked.hasTurn();
    if (hasTurn) {
      client.endWait();
    }
    return hasTurn;
  }

  /// Returns whether the command has been answered. If not, the connection is parked.
  boolean carryOn(Client client, KnownCommand command, Request request) {
    return continueJob(client, command, request) && continueWait(client, command);
  }

  private boolean continueJob(Client client, KnownCommand command, Request request) {
    SteppedJob job = client.job();
    if (job == null) {
      return true;
    }
    long deadlineNanos = System.nanoTime() + JOB_SLICE_NANOS;
    for (boolean more = true; more; ) {
      if (System.nanoTime() - deadlineNanos > 0) {
        client.connection.letOthersRun();
        return false;
      }
      transaction.locks().add(job.partition());
      KeyRules rules = transaction.store().keyRules();
      if (rules != null) {
        command.command().addRuleLocks(request, rules, transaction.locks());
      }
      if (!client.connection.tryBegin()) {
        return false;
      }
      try {
        if (!transaction.enforcement().isUnder(rules)) {
          continue;
        } else if (transaction.store().isLoading()) {
          throw ErrorReply.loading();
        }
        if (command.command().writes() && holdsBackWrite(client, command, request)) {
          return false;
        }
        more = job.step(call);
      } catch (ErrorReply refusal) {
        stop(client, command, job.stoppedBy(refusal));
        return true;
      } catch (MemoryExhaustedException full) {
        stop(client, command, job.stoppedBy(Call.outOfMemory(full)));
        return true;
      } finally {
        client.connection.commit();
      }
    }
    job.finish(client.reply);
    client.endJob();
    return true;
  }

  /// Each step that writes is admitted as a command would be, under its lock. It throws if the disk
  /// has failed, and returns whether it has parked the connection.
  private boolean holdsBackWrite(Client client, KnownCommand command, Request request) {
    ErrorReply diskFailure = admission.checkDisk(client, command.command());
    if (diskFailure != null) {
      throw diskFailure;
    }
    if (admission.isBacklogged(client, command.command())) {
      client.connection.retrySoon();
      return true;
    }
    return admission.detains(client, command, request)
        || client.visitor().standsBack(transaction.locks());
  }

  private void stop(Client client, KnownCommand command, ErrorReply error) {
    client.endJob();
    call.fail(command, error);
  }

  private boolean continueWait(Client client, KnownCommand command) {
    Awaited awaited = client.awaited();
    if (awaited == null) {
      return true;
    }
    BlockedClient blocked = client.visitor().blocked();
    // A turn that has come only just now has also scheduled a wake-up.
    if (blocked == null ? !awaited.event().isDone() : !blocked.hasGivenUp()) {
      client.connection.park(awaited.mayLastForever());
      return false;
    }
    client.endWait();
    try {
      awaited.finish(client.reply);
    } catch (ErrorReply refusal) {
      call.fail(command, refusal);
    }
    return true;
  }
}
