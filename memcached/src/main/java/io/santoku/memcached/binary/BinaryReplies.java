package io.santoku.memcached.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Operation;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Replies;
import io.santoku.memcached.request.Report;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.request.Status;
import io.santoku.network.ReplyBuffer;
import java.util.Map;

/// Answers in the binary protocol. A quiet get says nothing of a miss, and any other quiet request
/// nothing of its success.
final class BinaryReplies implements Replies {
  static final BinaryReplies INSTANCE = new BinaryReplies();

  private BinaryReplies() {}

  @Override
  public void answer(Request request, Outcome outcome, Item item, ReplyBuffer out) {
    boolean isDone = outcome == Outcome.DONE;
    if (request.has(Option.QUIET) && isDone != (request.operation == Operation.GET)) {
      return;
    }
    if (!isDone) {
      decline(request, outcome, out);
      return;
    }
    long header = request.echo.address();
    long version = request.has(Option.WANTS_VERSION) ? item.version : 0;
    switch (request.operation) {
      case GET, TOUCH -> writeItem(request, item, out);
      case INCREMENT, DECREMENT -> {
        Header.write(out, header, Status.SUCCESS, 0, 0, Long.BYTES, version);
        long at = out.reserve(Long.BYTES);
        Memory.putLong(at, Long.reverseBytes(item.number));
        out.advanceTo(at + Long.BYTES);
      }
      case VERSION -> writeText(request, Status.SUCCESS, "", MEMCACHED_VERSION, out);
      case LIST_MECHANISMS -> writeText(request, Status.SUCCESS, "", BinaryParser.MECHANISM, out);
      case LOG_IN -> writeText(request, Status.SUCCESS, "", "Authenticated", out);
      default -> Header.write(out, header, Status.SUCCESS, 0, 0, 0, version);
    }
  }

  @Override
  public void fail(Request request, Failure failure, ReplyBuffer out) {
    if (!failure.equals(Failure.FOREIGN)) {
      writeText(request, failure.status(), "", failure.message(), out);
    }
  }

  @Override
  public void report(Request request, Report report, ReplyBuffer out) {
    switch (report) {
      case Report.Acknowledgement _ -> {}
      case Report.Listing(String lines) ->
          writeText(request, Status.SUCCESS, "detailed", lines + "END\r\n", out);
      case Report.Figures(Map<String, Object> byName) ->
          byName.forEach(
              (name, value) -> writeText(request, Status.SUCCESS, name, value.toString(), out));
    }
    writeText(request, Status.SUCCESS, "", "", out);
  }

  private static void writeItem(Request request, Item item, ReplyBuffer out) {
    long header = request.echo.address();
    int keyLength = Opcode.returnsKey(header) ? request.key.length() : 0;
    int valueLength = request.has(Option.WANTS_VALUE) ? item.value.length() : 0;
    Header.write(out, header, Status.SUCCESS, Integer.BYTES, keyLength, valueLength, item.version);
    long at = out.reserve(Integer.BYTES);
    Memory.putInt(at, Integer.reverseBytes(item.clientFlags));
    out.advanceTo(at + Integer.BYTES);
    out.write(request.key.address(), keyLength);
    out.write(item.value.address(), valueLength);
  }

  private static void decline(Request request, Outcome outcome, ReplyBuffer out) {
    long header = request.echo.address();
    if (Opcode.returnsKey(header)) {
      Header.write(out, header, Status.NOT_FOUND, 0, request.key.length(), 0, 0);
      out.write(request.key.address(), request.key.length());
      return;
    }
    Status status = Status.NOT_STORED;
    if (outcome == Outcome.MISSING || request.operation == Operation.REPLACE) {
      status = Status.NOT_FOUND;
    } else if (outcome == Outcome.CHANGED || request.operation == Operation.ADD) {
      status = Status.EXISTS;
    }
    writeText(request, status, "", status.message(), out);
  }

  private static void writeText(
      Request request, Status status, String key, String value, ReplyBuffer out) {
    Header.write(out, request.echo.address(), status, 0, key.length(), value.length(), 0);
    out.write((key + value).getBytes(ISO_8859_1));
  }
}
