package io.santoku.tarantool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.BoxException;
import io.santoku.tarantool.access.Privilege;
import io.santoku.tarantool.access.Rights;
import org.jspecify.annotations.Nullable;

/// One packet, parsed. It owns its bytes, so it may be handed to another thread.
final class Request {

  static final long NO_ID = -1;

  private static final byte[] EMPTY_ARRAY = {(byte) 0x90};
  private static final byte[] NO_TEXT = {};

  /// Of the whole packet.
  int bytes;

  /// Why it cannot run, if so. Only `sync` may then be relied on.
  @Nullable BoxException fault;

  RequestType type = RequestType.NOP;
  long sync;

  /// Zero if any will do.
  long schemaVersion;

  long spaceId;
  long indexId;
  long limit;
  long offset;
  long iterator;
  int indexBase;
  long statementId = NO_ID;
  byte[] key = EMPTY_ARRAY;

  /// Also the operations of UPDATE, the arguments of CALL, EVAL and EXECUTE, and the proof of AUTH.
  byte[] tuple = EMPTY_ARRAY;

  byte[] operations = EMPTY_ARRAY;

  /// A function's name, a user's name, Lua source or SQL.
  byte[] text = NO_TEXT;

  /// Null unless a router has sent it.
  @Nullable Inquiry inquiry;

  /// A SELECT of the same tuples, with no offset or limit yet.
  Request sameSearch() {
    var search = new Request();
    search.type = RequestType.SELECT;
    search.spaceId = spaceId;
    search.indexId = indexId;
    search.iterator = iterator;
    search.key = key;
    return search;
  }

  static Request call(byte[] function, byte[] arguments) {
    var call = new Request();
    call.type = RequestType.CALL;
    call.text = function;
    call.tuple = arguments;
    return call;
  }

  boolean writes() {
    return type != RequestType.SELECT;
  }

  String name() {
    return new String(text, UTF_8);
  }

  /// For a call or an evaluation.
  void checkRightToRun(Rights rights) {
    if (type == RequestType.EVAL) {
      rights.check(Privilege.EXECUTE);
    } else {
      rights.checkCall(name());
    }
  }
}
