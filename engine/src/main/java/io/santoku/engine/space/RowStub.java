package io.santoku.engine.space;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;

/// What the primary tree of a table over keys holds in the place of a tuple: `[id]`, or `[id,
/// deadline]`. So whether a row has expired is known without the lock of its key.
final class RowStub {
  private RowStub() {}

  /// `tuple` need have only its first field.
  static byte[] of(byte[] tuple, long deadline) {
    var reader = new MessageReader(tuple);
    reader.readArrayHeader();
    var stub = new MessageWriter();
    stub.arrayHeader(deadline == NO_DEADLINE ? 1 : 2);
    stub.append(reader.readEncoded());
    if (deadline != NO_DEADLINE) {
      stub.integer(deadline);
    }
    return stub.toByteArray();
  }

  /// For a [ReadView], since the hash is about to change: the stub, and then the tuple.
  static byte[] withTuple(byte[] tuple, long deadline) {
    return KeyEncoding.joined(of(tuple, deadline), tuple);
  }

  static byte[] tupleIn(byte[] stubWithTuple) {
    var reader = new MessageReader(stubWithTuple);
    reader.skip();
    return reader.readEncoded();
  }

  static long deadline(byte[] stub) {
    var reader = new MessageReader(stub);
    if (reader.readArrayHeader() == 1) {
      return NO_DEADLINE;
    }
    reader.skip();
    return reader.readInteger();
  }
}
