package io.santoku.memcached.cache;

import io.santoku.engine.CacheItem;
import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Counter;
import io.santoku.memcached.stats.Tally;
import java.util.function.IntSupplier;

/// Stores and deletes items.
final class Storage {
  private final Cursor cursor;
  private final Entry entry;
  private final CacheItem item;
  private final IntSupplier maxItemBytes;
  private final Tally tally;

  Storage(Cursor cursor, IntSupplier maxItemBytes, Tally tally) {
    this.cursor = cursor;
    this.entry = cursor.entry;
    this.item = cursor.item;
    this.maxItemBytes = maxItemBytes;
    this.tally = tally;
  }

  Outcome store(Request request) {
    boolean isPlain = request.operation == Operation.SET && !request.has(Option.COMPARES);
    entry.touch(); // First, so that a new item does not start out as used.
    Outcome outcome = isPlain ? setOrDiscard(request) : storeIfAllowed(request);
    tally.stored(request, outcome == Outcome.DONE);
    if (outcome == Outcome.DONE) {
      cursor.noteVersionAfterWrite(request);
    }
    return outcome;
  }

  Outcome delete(Request request) {
    boolean needsItem = request.has(Option.COMPARES | Option.INVALIDATES);
    Outcome outcome = Outcome.DONE;
    if (needsItem ? !cursor.isOnItem() : !entry.exists()) {
      outcome = Outcome.MISSING;
    } else if (cursor.contradicts(request)) {
      outcome = Outcome.CHANGED;
    } else if (request.has(Option.INVALIDATES)) {
      invalidate(request);
    } else {
      entry.delete(Cause.DEL);
    }
    tally.deleted(request, outcome == Outcome.DONE);
    return outcome;
  }

  Outcome discard() {
    if (cursor.isOnItem()) {
      entry.delete(Cause.DEL);
    }
    return Outcome.NOT_STORED;
  }

  private Outcome setOrDiscard(Request request) {
    try {
      return set(request);
    } catch (MemoryExhaustedException full) {
      discard();
      throw full;
    }
  }

  private Outcome set(Request request) {
    cursor.set(request.data, request.clientFlags, request.expiry, Cause.SET);
    return Outcome.DONE;
  }

  private Outcome storeIfAllowed(Request request) {
    return switch (request.operation) {
      case ADD -> entry.exists() ? Outcome.NOT_STORED : set(request);
      case APPEND, PREPEND -> extend(request);
      default -> {
        if (request.has(Option.COMPARES)) {
          yield swap(request);
        }
        yield cursor.isOnItem() ? set(request) : Outcome.NOT_STORED;
      }
    };
  }

  private Outcome swap(Request request) {
    if (!cursor.isOnItem()) {
      tally.count(Counter.CAS_MISSES);
      return Outcome.MISSING;
    }
    if (item.hasVersion(request.version)) {
      set(request);
    } else if (request.has(Option.INVALIDATES)
        && request.version != 0
        && Long.compareUnsigned(request.version, item.version()) < 0) {
      setOutdated(request);
    } else {
      tally.count(Counter.CAS_BADVAL);
      return Outcome.CHANGED;
    }
    tally.count(Counter.CAS_HITS);
    return Outcome.DONE;
  }

  /// A late writer's value is served as stale, and leaves the expiry and the winner as they are.
  private void setOutdated(Request request) {
    boolean wasClaimed = item.isClaimed();
    item.set(request.data, request.clientFlags, true, entry.deadline(), Cause.SET);
    if (wasClaimed) {
      item.claim();
    }
  }

  private Outcome extend(Request request) {
    if (!cursor.isOnItem()) {
      return Outcome.NOT_STORED;
    }
    if (cursor.contradicts(request)) {
      return Outcome.CHANGED;
    }
    Slice old = entry.value();
    if (old.length() + request.data.length() > maxItemBytes.getAsInt()) {
      return Outcome.NOT_STORED;
    }
    boolean appends = request.operation == Operation.APPEND;
    if (appends && !item.isStale()) {
      entry.writeRange(old.length(), request.data, Cause.APPEND);
    } else {
      Slice joined = appends ? cursor.join(old, request.data) : cursor.join(request.data, old);
      item.set(joined, item.flags(), false, entry.deadline(), Cause.APPEND);
    }
    return Outcome.DONE;
  }

  /// Writing the value again takes its version and its winner away.
  private void invalidate(Request request) {
    boolean wasFetched = item.wasFetched();
    long deadline =
        request.has(Option.TOUCHES) ? cursor.deadline(request.expiry) : entry.deadline();
    item.set(cursor.copyOf(entry.value()), item.flags(), true, deadline, Cause.SET);
    if (wasFetched) {
      item.markFetched();
    }
  }
}
