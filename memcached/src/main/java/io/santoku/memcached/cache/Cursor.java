package io.santoku.memcached.cache;

import io.santoku.engine.CacheItem;
import io.santoku.engine.Entry;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Request;
import io.santoku.network.text.Digits;

/// The key that a request is about, and the steps that several operations take on it.
final class Cursor implements AutoCloseable {
  private static final int KEPT_DRAFT_BYTES = 16 << 10;

  /// A version that matches no item. Zero would not do, as it turns comparing off.
  private static final long NEVER_ISSUED = 1;

  final Transaction transaction;
  final Entry entry;
  final CacheItem item;
  final Item found = new Item();

  private final GrowableBuffer draft;
  private final Slice drafted = new Slice();

  Cursor(Transaction transaction, Allocator allocator) {
    this.transaction = transaction;
    this.entry = new Entry(transaction);
    this.item = new CacheItem(transaction, entry);
    this.draft = new GrowableBuffer(allocator);
  }

  boolean isOnItem() {
    return entry.holds(ValueType.STRING);
  }

  /// Whether the item has changed since the version that the request names, if it names one.
  boolean contradicts(Request request) {
    return request.has(Option.COMPARES) && !item.hasVersion(request.version);
  }

  long deadline(long expiry) {
    return Expiry.deadline(expiry, transaction);
  }

  void setExpiry(long expiry) {
    long deadline = deadline(expiry);
    if (deadline != entry.deadline()) {
      entry.setDeadline(deadline, expiry == 0 ? Cause.PERSIST : Cause.EXPIRE);
    }
  }

  /// Gives the key a new value and expiry, and tells listeners of both as `SET` would.
  void set(Slice value, int clientFlags, long expiry, Cause cause) {
    item.set(value, clientFlags, false, deadline(expiry), cause);
    if (expiry != 0) {
      entry.note(Cause.EXPIRE);
    }
  }

  /// Notes what the reply needs of the item as it now is. The version comes first, as issuing it
  /// may move the value.
  void describe(Request request, long formerDeadline) {
    if (request.has(Option.WANTS_VERSION)) {
      found.version = item.version();
    }
    describeAllButVersion(request, formerDeadline);
  }

  /// It does not fail for lack of memory: told of an error, the client would write a second time.
  void noteVersionAfterWrite(Request request) {
    if (request.has(Option.WANTS_VERSION)) {
      try {
        found.version = item.version();
      } catch (MemoryExhaustedException full) {
        found.version = NEVER_ISSUED;
      }
    }
  }

  void describeAllButVersion(Request request, long formerDeadline) {
    if (request.has(Option.WANTS_DETAILS)) {
      long deadline = request.has(Option.SHOWS_FORMER_EXPIRY) ? formerDeadline : entry.deadline();
      found.secondsToLive = Expiry.secondsToLive(deadline, transaction);
    }
    found.clientFlags = item.flags();
    Slice value = entry.value();
    found.value.wrap(value.address(), value.length());
  }

  /// A copy of two runs of bytes, for a value that is made from the item's own.
  Slice join(Slice first, Slice second) {
    copyOf(first);
    draft.append(second.address(), second.length());
    return drafted.wrap(draft.address(), draft.length());
  }

  Slice copyOf(Slice bytes) {
    nothing();
    draft.append(bytes.address(), bytes.length());
    return drafted.wrap(draft.address(), draft.length());
  }

  Slice nothing() {
    draft.truncate(0);
    draft.reserve(1);
    return drafted.wrap(draft.address(), 0);
  }

  Slice digitsOf(long number) {
    draft.truncate(0);
    long start = draft.extend(Digits.MAX_BYTES);
    return drafted.wrap(start, (int) (Digits.writeUnsigned(start, number) - start));
  }

  void trim() {
    draft.clear(KEPT_DRAFT_BYTES);
  }

  @Override
  public void close() {
    draft.close();
  }
}
