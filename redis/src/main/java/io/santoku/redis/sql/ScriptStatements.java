package io.santoku.redis.sql;

import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.sql.Prepared;
import io.santoku.sql.run.PackedParameters;
import io.santoku.sql.run.Results;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.runtime.SessionSetting;
import io.santoku.sql.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Runs a script's `box.execute`, which differs from `SQL` only in that its values keep their
/// types.
public final class ScriptStatements {
  private final Call call;
  private final KnownCommand sql;
  private final Request request = new Request();

  public ScriptStatements(Call call) {
    CommandTable commands = call.server().commands();
    this.call = call;
    this.sql =
        commands.byId().stream()
            .filter(known -> SqlFamily.ALL.contains(known.command()))
            .filter(known -> commands.topLevel().contains(known.command()))
            .findAny()
            .orElseThrow(() -> new ErrorReply("ERR The SQL command is disabled"));
    request.add(0, 0); // The name, which the check does not read.
  }

  /// The parameters are a MessagePack array, and the result a map like Tarantool's.
  public byte[] run(byte[] text, byte[] parameters) {
    String denial = call.denial(sql, request, Denial.Context.LUA, true);
    if (denial != null) {
      throw new ErrorReply("ERR ACL failure in script: " + denial);
    }
    var results = new PackedResults();
    NestedStatements nested = call.local(SqlCommand.class, SqlCommand::new).nested;
    call.dynamic()
        .asScript(() ->
            nested.run(
                call.server().host().sql(), text, new PackedParameters(parameters), results));
    return results.whole.toByteArray();
  }

  private final class PackedResults implements Results {
    private final MessageWriter whole = new MessageWriter();
    private final MessageWriter rows = new MessageWriter();
    private List<ResultColumn> columns = List.of();
    private int count;

    @Override
    public void begin(Prepared statement) {
      columns = statement.program().columns();
      rows.truncate(0);
      count = 0;
    }

    @Override
    public int add(@Nullable Object[] row) {
      int start = rows.length();
      rows.arrayHeader(row.length);
      for (Object value : row) {
        Values.write(rows, value);
      }
      count++;
      return rows.length() - start;
    }

    @Override
    public void end(Execution execution) {
      if (columns.isEmpty()) {
        List<Long> ids = execution.generatedIds();
        Messages.write(
            whole,
            ids.isEmpty()
                ? Map.of("row_count", execution.changedRows())
                : Map.of("row_count", execution.changedRows(), "autoincrement_ids", ids));
        return;
      }
      whole.mapHeader(2);
      whole.string("metadata");
      Messages.write(whole, columns.stream().map(this::describe).toList());
      whole.string("rows");
      whole.arrayHeader(count);
      whole.append(rows.array(), 0, rows.length());
    }

    private Map<String, String> describe(ResultColumn column) {
      boolean hasFullName = call.client().sqlSession().isOn(SessionSetting.SQL_FULL_COLUMN_NAMES);
      return Map.of(
          "name", hasFullName ? column.fullName() : column.name(), "type", column.type().label());
    }
  }
}
