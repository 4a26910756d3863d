package io.santoku.engine.tuple;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// The operations of an UPDATE or UPSERT, such as `[["+", 2, 1], ["=", "address.city", "Oslo"]]`.
/// Immutable.
///
/// What is wrong whatever the tuple is refused by [#parse]. A result is never longer than the tuple
/// and the operations together, but for a few bytes each where a number grows.
public final class TupleUpdate {
  private static final int MAX_OPERATIONS = 4000;

  private final List<UpdateOperation> operations;

  private TupleUpdate(List<UpdateOperation> operations) {
    this.operations = operations;
  }

  /// `indexBase` is the number of the first field, and of a string's first byte. A path counts from
  /// one regardless, and `numbersByName` from zero.
  public static TupleUpdate parse(
      byte[] operations, int indexBase, Map<String, Integer> numbersByName) {
    var reader = new MessageReader(operations);
    if (reader.type() != MessageType.ARRAY) {
      throw ErrorCode.ILLEGAL_PARAMS.with("update operations must be an array {{op,..}, {op,..}}");
    }
    int count = reader.readArrayHeader();
    if (count > MAX_OPERATIONS) {
      throw ErrorCode.ILLEGAL_PARAMS.with("too many operations for update");
    }
    var parsed = new ArrayList<UpdateOperation>(count);
    for (int number = 1; number <= count; number++) {
      parsed.add(UpdateOperation.read(reader, number, indexBase, numbersByName));
    }
    return new TupleUpdate(parsed);
  }

  /// Throws if any operation does not suit the tuple.
  public byte[] update(byte[] tuple) {
    return apply(tuple, false);
  }

  /// Leaves out each operation that does not suit the tuple.
  public byte[] upsert(byte[] tuple) {
    return apply(tuple, true);
  }

  private byte[] apply(byte[] tuple, boolean skipsMisfits) {
    var fields = new DraftArray(tuple, 0);
    for (UpdateOperation operation : operations) {
      try {
        operation.applyTo(fields);
      } catch (BoxException misfit) {
        if (!skipsMisfits) {
          throw misfit;
        }
      }
    }
    var result = new MessageWriter();
    fields.writeTo(result);
    return result.toByteArray();
  }
}
