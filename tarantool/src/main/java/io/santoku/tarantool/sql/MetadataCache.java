package io.santoku.tarantool.sql;

import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.SqlSession;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The encoded metadata of the statements that one thread has run lately.
public final class MetadataCache {
  private static final int SLOTS = 64;

  /// A statement keeps its whole schema alive, which may long have been replaced.
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(WeakReference<Prepared> statement, int settings, byte[] encoded) {}

  private final @Nullable Entry[] entries = new Entry[SLOTS];

  /// As [SqlBodies#writeMetadata].
  public void write(Prepared statement, SqlSession session, MessageWriter out) {
    int slot = System.identityHashCode(statement) & (SLOTS - 1);
    int settings = session.changedSettings();
    Entry entry = entries[slot];
    if (entry != null && entry.statement.refersTo(statement) && entry.settings == settings) {
      out.append(entry.encoded);
      return;
    }
    int start = out.length();
    SqlBodies.writeMetadata(statement, session, out);
    entries[slot] =
        new Entry(
            new WeakReference<>(statement),
            settings,
            Arrays.copyOfRange(out.array(), start, out.length()));
  }
}
