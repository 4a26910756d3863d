package io.santoku.sql.run;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.Prepared;
import io.santoku.sql.ast.Position;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Tuples;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The reply to a [ShardRequest], as a series of MessagePack values.
///
///     | false | code | text |
///     | true | changed rows | generated ids | row | row | ...
final class ShardReply implements Results {
  /// It leaves room for the rest of a message between nodes.
  private static final int MAX_BYTES = 60 << 20;

  private final MessageWriter rows = new MessageWriter();
  private long changedRows;
  private List<Long> generatedIds = List.of();

  static byte[] encode(BoxException error) {
    var out = new MessageWriter();
    out.bool(false);
    out.integer(error.code());
    out.string(error.text());
    return out.toByteArray();
  }

  /// Throws the error that it has, if any.
  static void read(byte[] reply, Execution execution, Consumer<@Nullable Object[]> sink) {
    var in = new MessageReader(reply);
    if (!in.readBoolean()) {
      throw new BoxException((int) in.readInteger(), in.readString());
    }
    execution.countChanges(in.readInteger());
    for (int ids = in.readArrayHeader(); ids > 0; ids--) {
      execution.addGeneratedId(in.readInteger());
    }
    while (in.hasNext()) {
      execution.step(Position.START);
      var row = new @Nullable Object[in.readArrayHeader()];
      Arrays.setAll(row, _ -> Values.read(in));
      sink.accept(row);
    }
  }

  byte[] encode() {
    var out = new MessageWriter();
    out.bool(true);
    out.integer(changedRows);
    Messages.write(out, generatedIds);
    out.append(rows.array(), 0, rows.length());
    return out.toByteArray();
  }

  @Override
  public void begin(Prepared statement) {
    rows.truncate(0);
  }

  @Override
  public int add(@Nullable Object[] row) {
    int start = rows.length();
    rows.append(Tuples.of(row, row.length));
    if (rows.length() > MAX_BYTES) {
      throw ErrorCode.SQL_EXECUTE.with(
          "one shard's share of the result is longer than " + MAX_BYTES + " bytes; use LIMIT");
    }
    return rows.length() - start;
  }

  @Override
  public void end(Execution execution) {
    changedRows = execution.changedRows();
    generatedIds = execution.generatedIds();
  }
}
