package io.santoku.redis.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.redis.protocol.Reply;
import io.santoku.sql.Prepared;
import io.santoku.sql.run.Results;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.runtime.SessionSetting;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.sql.value.Opaque;
import io.santoku.sql.value.Text;
import io.santoku.sql.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement's reply, kept on the heap until the statement has succeeded. A query's is an array
/// of the columns' names followed by an array for each row; any other's is the count of changed
/// rows.
final class RespResults implements Results {
  private final boolean isResp3;
  private final ByteBuilder rows = new ByteBuilder();
  private List<ResultColumn> columns = List.of();
  private final SqlSession session;
  private long count;

  RespResults(int version, SqlSession session) {
    this.isResp3 = version == 3;
    this.session = session;
  }

  @Override
  public void begin(Prepared statement) {
    columns = statement.program().columns();
    rows.truncate(0);
    count = 0;
  }

  @Override
  public int add(@Nullable Object[] row) {
    int start = rows.length();
    line('*', Integer.toString(row.length));
    for (Object value : row) {
      addValue(value);
    }
    count++;
    return rows.length() - start;
  }

  @Override
  public void end(Execution execution) {
    if (columns.isEmpty()) {
      count = execution.changedRows();
    }
  }

  void writeTo(Reply reply) {
    if (columns.isEmpty()) {
      reply.integer(count);
      return;
    }
    boolean hasFullNames = session.isOn(SessionSetting.SQL_FULL_COLUMN_NAMES);
    reply.array(count + 1);
    reply.array(columns.size());
    for (ResultColumn column : columns) {
      reply.bulk((hasFullNames ? column.fullName() : column.name()).getBytes(UTF_8));
    }
    reply.buffer().write(rows.array(), rows.length());
  }

  private void addValue(@Nullable Object value) {
    switch (value) {
      case null -> line(isResp3 ? '_' : '$', isResp3 ? "" : "-1");
      case Long number -> line(':', number.toString());
      case Text text -> bulk(text.bytes());
      case Boolean flag -> {
        if (isResp3) {
          line('#', flag ? "t" : "f");
        } else {
          line(':', flag ? "1" : "0");
        }
      }
      case Double number -> numeral(',', textOf(number));
      case BigInteger large -> numeral('(', large.toString());
      case BigDecimal decimal -> bulk(decimal.toPlainString().getBytes(US_ASCII));
      case Opaque opaque when Values.typeOf(opaque) == FieldType.UUID ->
          bulk(new MessageReader(opaque.encoded()).readUuid().toString().getBytes(US_ASCII));
      case Opaque opaque -> bulk(opaque.encoded());
      default -> bulk((byte[]) value);
    }
  }

  private void numeral(char kind, String text) {
    if (isResp3) {
      line(kind, text);
    } else {
      bulk(text.getBytes(US_ASCII));
    }
  }

  private void bulk(byte[] bytes) {
    line('$', Integer.toString(bytes.length));
    rows.append(bytes);
    endLine();
  }

  private void line(char kind, String text) {
    rows.append(kind);
    for (int i = 0; i < text.length(); i++) {
      rows.append(text.charAt(i));
    }
    endLine();
  }

  private void endLine() {
    rows.append('\r');
    rows.append('\n');
  }

  private static String textOf(double number) {
    if (Double.isFinite(number)) {
      return Double.toString(number);
    }
    return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
  }
}
