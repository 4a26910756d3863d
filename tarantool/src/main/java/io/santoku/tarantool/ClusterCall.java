package io.santoku.tarantool;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.access.Rights;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A CALL that names shards to run a function on. It needs the right to call that function, and no
/// other.
///
///     cluster.call(key, 'function' [, {arguments}])
///     cluster.map_reduce('function' [, {arguments} [, 'reducer']])
///
/// @param key null for every shard
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ClusterCall(byte @Nullable [] key, Request call, byte @Nullable [] reducer) {
  private static final String BY_KEY = "cluster.call";
  private static final String EVERYWHERE = "cluster.map_reduce";

  /// Null for a plain CALL or an EVAL, which belongs to the home store.
  static @Nullable ClusterCall of(Request request, Rights rights) {
    if (request.type == RequestType.EVAL) {
      return null;
    }
    String name = request.name();
    if (name.equals(BY_KEY)) {
      var words = new Words(request, BY_KEY + "(key, 'function' [, {arguments}])");
      return new ClusterCall(words.value(0), words.call(1), null);
    } else if (name.equals(EVERYWHERE)) {
      var words = new Words(request, EVERYWHERE + "('function' [, {arguments} [, 'reducer']])");
      return new ClusterCall(null, words.call(0), words.has(2) ? words.text(2) : null);
    }
    int position = rights.keyArgumentOf(name);
    if (position == 0) {
      return null;
    }
    var words = new Words(request, "%s(...), with a key as argument %d".formatted(name, position));
    return new ClusterCall(
        words.value(position - 1), Request.call(request.text, request.tuple), null);
  }

  /// So that nothing runs unless all of it may.
  void check(Rights rights) {
    rights.checkCall(call.name());
    if (reducer != null) {
      rights.checkCall(new String(reducer, StandardCharsets.UTF_8));
    }
  }

  private static final class Words {
    private final List<byte[]> values;
    private final String usage;

    Words(Request request, String usage) {
      this.values = Messages.split(request.tuple);
      this.usage = usage;
    }

    boolean has(int at) {
      return at < values.size() && typeAt(at) != MessageType.NIL;
    }

    byte[] value(int at) {
      require(has(at));
      return values.get(at);
    }

    byte[] text(int at) {
      require(has(at) && typeAt(at) == MessageType.STRING);
      return new MessageReader(values.get(at)).readPayload();
    }

    /// A name, and then its arguments if it has any.
    Request call(int at) {
      require(!has(at + 1) || typeAt(at + 1) == MessageType.ARRAY);
      return Request.call(text(at), has(at + 1) ? values.get(at + 1) : Messages.tuple());
    }

    private MessageType typeAt(int at) {
      return new MessageReader(values.get(at)).type();
    }

    private void require(boolean holds) {
      if (!holds) {
        throw ErrorCode.ILLEGAL_PARAMS.with("Usage: " + usage);
      }
    }
  }
}
