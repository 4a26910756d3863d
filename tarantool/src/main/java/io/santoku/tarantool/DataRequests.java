package io.santoku.tarantool;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceWriter;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.TupleUpdate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs the requests that read or write one space, on whichever thread has its lock.
final class DataRequests implements Consumer<byte[]> {
  private final MessageWriter out;
  private final int maxBytes;
  private int count;

  private DataRequests(MessageWriter out, int maxBytes) {
    this.out = out;
    this.maxBytes = maxBytes;
  }

  /// Appends the array of tuples that is its result.
  static void run(Spaces spaces, Space space, Request request, MessageWriter out, int maxBytes) {
    var results = new DataRequests(out, maxBytes);
    int array = Reply.beginArray(out);
    Inquiry inquiry = request.inquiry;
    if (inquiry != null) {
      inquiry.checkFits(space, request.indexId);
    }
    if (request.writes()) {
      byte[] tuple = write(spaces, space, request);
      if (tuple != null) {
        results.add(tuple);
      }
    } else {
      spaces.access().checkRead(space);
      Index index = space.index(request.indexId);
      IteratorType iterator = IteratorType.of(request.iterator);
      if (inquiry == null) {
        spaces.select(space, index, iterator, request.key, request.offset, request.limit, results);
      } else {
        inquiry.answer(spaces, space, request, results);
      }
    }
    Reply.endArray(out, array, results.count);
  }

  static BoxException tooLong() {
    return ErrorCode.ILLEGAL_PARAMS.with(
        "the reply would be longer than tarantool-max-packet-size; select with a limit");
  }

  @Override
  public void accept(byte[] tuple) {
    if (tuple.length > maxBytes - out.length()) {
      throw tooLong();
    }
    add(tuple);
  }

  private void add(byte[] tuple) {
    out.append(tuple);
    count++;
  }

  private static byte @Nullable [] write(Spaces spaces, Space space, Request request) {
    SpaceWriter writer = spaces.writer();
    // Before the index is looked for, so that a stranger learns nothing of it.
    spaces.access().checkWrite(space);
    return switch (request.type) {
      case INSERT -> writer.insert(space, request.tuple);
      case REPLACE -> writer.replace(space, request.tuple);
      case DELETE -> writer.delete(space, space.index(request.indexId), request.key);
      case UPDATE ->
          writer.update(
              space,
              space.index(request.indexId),
              request.key,
              old -> parse(request.tuple, request, space).update(old));
      case UPSERT -> {
        writer.upsert(space, request.tuple, parse(request.operations, request, space)::upsert);
        yield null;
      }
      default -> throw new IllegalArgumentException(request.type + " writes no space");
    };
  }

  private static TupleUpdate parse(byte[] operations, Request request, Space space) {
    return TupleUpdate.parse(operations, request.indexBase, space.format().numbersByName());
  }
}
