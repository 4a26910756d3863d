package io.santoku.memcached.cache;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.CacheItem;
import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Counter;
import io.santoku.memcached.stats.Tally;

/// Reads items, and chooses the one client that is to refresh a missing, stale or ageing one.
final class Retrieval {
  private final Cursor cursor;
  private final Entry entry;
  private final CacheItem item;
  private final Item found;
  private final Tally tally;

  Retrieval(Cursor cursor, Tally tally) {
    this.cursor = cursor;
    this.entry = cursor.entry;
    this.item = cursor.item;
    this.found = cursor.found;
    this.tally = tally;
  }

  Outcome get(Request request) {
    boolean isHit = cursor.isOnItem();
    entry.countRead();
    tally.read(request, isHit);
    if (!isHit && !createsPlaceholder(request)) {
      return Outcome.MISSING;
    }
    long formerDeadline = entry.deadline();
    if (request.has(Option.WANTS_DETAILS)) {
      noteHistory();
    }
    if (isHit && request.has(Option.TOUCHES)) {
      cursor.setExpiry(request.expiry);
    }
    if (request.has(Option.MAY_WIN)) {
      chooseWinner(request, !isHit, formerDeadline);
    }
    if (!request.has(Option.LEAVES_NO_TRACE)) {
      entry.touch();
      item.markFetched();
    }
    cursor.describe(request, formerDeadline);
    return Outcome.DONE;
  }

  Outcome touch(Request request) {
    if (!cursor.isOnItem()) {
      tally.count(Counter.TOUCH_MISSES);
      return Outcome.MISSING;
    }
    cursor.setExpiry(request.expiry);
    entry.touch();
    item.markFetched();
    cursor.describe(request, NO_DEADLINE);
    tally.count(Counter.TOUCH_HITS);
    return Outcome.DONE;
  }

  Outcome inspect(Request request) {
    if (!cursor.isOnItem()) {
      return Outcome.MISSING;
    }
    noteHistory();
    cursor.describe(request, NO_DEADLINE);
    found.footprintBytes = entry.footprintBytes();
    return Outcome.DONE;
  }

  private boolean createsPlaceholder(Request request) {
    if (entry.wasFoundExpired()) {
      tally.count(Counter.GET_EXPIRED);
    }
    if (!request.has(Option.CREATES) || entry.exists()) {
      return false;
    }
    if (!request.hasRoom) {
      throw new Rejection(Failure.NO_MEMORY);
    }
    cursor.set(cursor.nothing(), 0, request.expiryIfCreated, Cause.SET);
    tally.count(Counter.TOTAL_ITEMS);
    return true;
  }

  private void noteHistory() {
    found.wasFetched = item.wasFetched();
    found.idleSeconds = entry.idleSeconds();
  }

  private void chooseWinner(Request request, boolean isNew, long formerDeadline) {
    found.isStale = item.isStale();
    found.wasWonByAnother = item.isClaimed();
    found.isWon =
        !found.wasWonByAnother
            && (isNew
                || found.isStale
                || (request.has(Option.REFRESHES_EARLY) && expiresSoon(request, formerDeadline)));
    if (found.isWon) {
      item.claim();
    }
  }

  private boolean expiresSoon(Request request, long formerDeadline) {
    long deadline =
        request.has(Option.REFRESHES_BY_FORMER_EXPIRY) ? formerDeadline : entry.deadline();
    // In whole seconds, as the client sees them.
    return deadline != NO_DEADLINE && deadline + 1000 <= cursor.deadline(request.refreshWithin);
  }
}
