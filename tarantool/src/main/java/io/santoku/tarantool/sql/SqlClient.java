package io.santoku.tarantool.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import io.santoku.engine.space.Schema;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.SqlSession;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// One session's settings and prepared statements. Its event loop and its fibers share it.
public final class SqlClient {
  /// It outlives changes of the schema, by being compiled again.
  public static final class Statement {
    private final String text;

    /// Soft, since only the texts count against the limit.
    private volatile Reference<@Nullable Prepared> compiled = new SoftReference<>(null);

    private Statement(String text) {
      this.text = text;
    }

    public String text() {
      return text;
    }

    /// Null unless it has been compiled under this schema.
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Prepared under(Schema schema) {
      Prepared prepared = compiled.get();
      return prepared != null && prepared.schema() == schema ? prepared : null;
    }

    public void keep(Prepared prepared) {
      compiled = new SoftReference<>(prepared);
    }
  }

  private static final int MAX_BYTES = 5 << 20;
  private static final int BYTES_PER_STATEMENT = 256;

  /// Tarantool's, so that a text has the same id there.
  private static final int ID_SEED = 13;

  private final SqlSession session = new SqlSession();
  private final Map<Long, Statement> statements = new ConcurrentHashMap<>();
  private long bytes;

  public SqlSession session() {
    return session;
  }

  /// Returns its id.
  public synchronized long prepare(Prepared prepared) {
    String text = prepared.text();
    int hash = Hashing.murmur3_32(ID_SEED).hashBytesToInt(text.getBytes(UTF_8));
    for (; ; hash++) {
      long id = Integer.toUnsignedLong(hash);
      Statement known = statements.get(id);
      if (known == null) {
        known = add(id, text);
      }
      if (known.text.equals(text)) {
        known.keep(prepared);
        return id;
      }
    }
  }

  public Statement statement(long id) {
    Statement statement = statements.get(id);
    if (statement == null) {
      throw ErrorCode.WRONG_QUERY_ID.with(id);
    }
    return statement;
  }

  public synchronized void unprepare(long id) {
    bytes -= bytesOf(statement(id).text);
    statements.remove(id);
  }

  private Statement add(long id, String text) {
    if (bytes + bytesOf(text) > MAX_BYTES) {
      throw ErrorCode.SQL_PREPARE.with(
          "a session's prepared statements may take " + MAX_BYTES + " bytes; unprepare some");
    }
    bytes += bytesOf(text);
    var statement = new Statement(text);
    statements.put(id, statement);
    return statement;
  }

  private static long bytesOf(String text) {
    return BYTES_PER_STATEMENT + (long) text.length();
  }
}
