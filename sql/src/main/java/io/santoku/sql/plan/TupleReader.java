package io.santoku.sql.plan;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Decodes the fields of a tuple that a statement uses, and passes over the others.
public final class TupleReader {
  private final int firstRegister;
  private final int[] fields;

  /// Field zero goes with `firstRegister`.
  public TupleReader(int firstRegister, RegisterSet wanted) {
    this.firstRegister = firstRegister;
    this.fields =
        Arrays.stream(wanted.toArray()).map(register -> register - firstRegister).toArray();
  }

  /// Fields that the tuple lacks are null.
  public void read(byte[] tuple, @Nullable Object[] registers) {
    var reader = new MessageReader(tuple);
    int count = reader.readArrayHeader();
    int next = 0;
    for (int field : fields) {
      Object value = null;
      if (field < count) {
        if (field > next) {
          reader.skip(field - next);
        }
        value = Values.read(reader);
        next = field + 1;
      }
      registers[firstRegister + field] = value;
    }
  }
}
