package io.santoku.redis.acl;

import io.santoku.redis.command.Denial;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The latest denials, for `ACL LOG`. Repeats share an entry. Thread-safe.
final class DenialLog {
  record Entry(
      long id,
      Denial denial,
      String context,
      long count,
      String clientInfo,
      long createdAtMillis,
      long updatedAtMillis) {}

  private static final int ENTRIES_SEARCHED_FOR_REPEAT = 10;
  private static final long MAX_MILLIS_TO_REPEAT = 60_000;

  /// Newest first.
  private final Deque<Entry> entries = new ArrayDeque<>();

  private long maxLength;
  private long nextId;

  /// As in Redis, it applies from the next entry on.
  synchronized void setMaxLength(long length) {
    maxLength = length;
  }

  synchronized void add(Denial denial, String context, String clientInfo, long nowMillis) {
    Entry earlier = takeRepeated(denial, context, nowMillis);
    long id = earlier == null ? nextId++ : earlier.id;
    long count = earlier == null ? 1 : earlier.count + 1;
    long createdAtMillis = earlier == null ? nowMillis : earlier.createdAtMillis;
    entries.addFirst(new Entry(id, denial, context, count, clientInfo, createdAtMillis, nowMillis));
    while (entries.size() > maxLength) {
      entries.removeLast();
    }
  }

  synchronized List<Entry> newest(long count) {
    return entries.stream().limit(count).toList();
  }

  synchronized void clear() {
    entries.clear();
  }

  private @Nullable Entry takeRepeated(Denial denial, String context, long nowMillis) {
    Iterator<Entry> rest = entries.iterator();
    for (int i = 0; i < ENTRIES_SEARCHED_FOR_REPEAT && rest.hasNext(); i++) {
      Entry entry = rest.next();
      if (entry.denial.equals(denial)
          && entry.context.equals(context)
          && Math.abs(nowMillis - entry.updatedAtMillis) <= MAX_MILLIS_TO_REPEAT) {
        rest.remove();
        return entry;
      }
    }
    return null;
  }
}
