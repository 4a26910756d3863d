package io.santoku.engine.tuple;

import java.util.Map;

/// The operations of an UPDATE or UPSERT.
public final class TupleUpdate {
  private TupleUpdate() {}

  public static TupleUpdate parse(
      byte[] operations, int indexBase, Map<String, Integer> numbersByName) {
    return new TupleUpdate();
  }

  public byte[] update(byte[] tuple) {
    throw ErrorCode.UNSUPPORTED.with("Santoku", "UPDATE");
  }

  public byte[] upsert(byte[] tuple) {
    throw ErrorCode.UNSUPPORTED.with("Santoku", "UPSERT");
  }
}
