package io.santoku.sql.value;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import org.jspecify.annotations.Nullable;

/// Converts between rows of values and MessagePack arrays.
public final class Tuples {
  private Tuples() {}

  /// Of the first `count` values.
  public static byte[] of(@Nullable Object[] values, int count) {
    var writer = new MessageWriter();
    writer.arrayHeader(count);
    for (int i = 0; i < count; i++) {
      Values.write(writer, values[i]);
    }
    return writer.toByteArray();
  }

  /// Its first fields, with nulls for those that it lacks.
  public static @Nullable Object[] read(byte[] tuple, int count) {
    var reader = new MessageReader(tuple);
    var values = new @Nullable Object[count];
    for (int i = 0, present = Math.min(count, reader.readArrayHeader()); i < present; i++) {
      values[i] = Values.read(reader);
    }
    return values;
  }

  /// With some fields, by rising number, set from a row. The others keep their very bytes.
  public static byte[] changed(byte[] tuple, int[] fields, @Nullable Object[] row) {
    var reader = new MessageReader(tuple);
    int present = reader.readArrayHeader();
    int count = Math.max(present, fields[fields.length - 1] + 1);
    var writer = new MessageWriter();
    writer.arrayHeader(count);
    for (int field = 0, next = 0; field < count; field++) {
      int start = reader.position();
      reader.skip(field < present ? 1 : 0);
      if (next < fields.length && fields[next] == field) {
        Values.write(writer, row[field]);
        next++;
      } else if (field < present) {
        writer.append(tuple, start, reader.position());
      } else {
        writer.nil();
      }
    }
    return writer.toByteArray();
  }
}
