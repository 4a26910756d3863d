package io.santoku.tarantool;

import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.Prepared;
import io.santoku.sql.run.Results;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.tarantool.sql.MetadataCache;
import io.santoku.tarantool.sql.SqlBodies;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Builds the reply to EXECUTE. One is for one thread at a time.
final class SqlReply implements Results {
  private final Reply reply;
  private final Services services;
  private final MetadataCache metadata = new MetadataCache();

  private long sync;
  private @Nullable SqlSession session;
  private @Nullable Prepared statement;
  private MessageWriter out = new MessageWriter();
  private int maxBytes;
  private int rowsAt;
  private int rows;

  SqlReply(Reply reply, Services services) {
    this.reply = reply;
    this.services = services;
  }

  /// Says which request comes next.
  SqlReply to(Request request, SqlSession client) {
    sync = request.sync;
    session = client;
    return this;
  }

  /// The one that was last begun.
  Prepared statement() {
    return Objects.requireNonNull(statement);
  }

  @Override
  public void begin(Prepared begun) {
    statement = begun;
    if (SqlBodies.givesRows(begun)) {
      out = reply.begin(sync, begun.schema().version());
      out.mapHeader(2);
      metadata.write(begun, Objects.requireNonNull(session), out);
      out.unsigned(PacketKeys.DATA);
      rowsAt = Reply.beginArray(out);
      rows = 0;
      maxBytes = services.maxPacketBytes().getAsInt();
    }
  }

  @Override
  public int add(@Nullable Object[] row) {
    int start = out.length();
    SqlBodies.writeRow(row, out);
    if (out.length() > maxBytes) {
      throw DataRequests.tooLong();
    }
    rows++;
    return out.length() - start;
  }

  @Override
  public void end(Execution execution) {
    if (SqlBodies.givesRows(statement())) {
      Reply.endArray(out, rowsAt, rows);
    } else {
      SqlBodies.writeInfo(execution, reply.begin(sync, services.catalog().schema().version()));
    }
  }
}
