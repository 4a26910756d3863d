package io.santoku.redis.stats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Connection;
import io.santoku.network.Endpoints;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Escapes;
import java.time.Instant;
import java.util.BitSet;

/// What `MONITOR` shows of one command.
final class MonitorLine {
  private static final byte[] REDACTED = (" \"" + Secrets.REDACTED + "\"").getBytes(ISO_8859_1);
  private static final int MAX_LINE_BYTES = 1 << 30;

  private MonitorLine() {}

  /// The caller closes it.
  static Parcel of(
      String command,
      Request request,
      Connection client,
      boolean byScript,
      int database,
      Instant time) {
    byte[] heading =
        heading(byScript ? "lua" : originOf(client.endpoints()), database, time)
            .getBytes(ISO_8859_1);
    BitSet secrets = Secrets.in(command, request);
    Parcel line = client.newParcel(lineBytes(heading, request, secrets));
    long at = put(line.address(), heading);
    for (int i = 0; i < request.count(); i++) {
      at = secrets.get(i) ? put(at, REDACTED) : quote(at, request.address(i), request.length(i));
    }
    put(put(at, '\r'), '\n');
    return line;
  }

  private static String originOf(Endpoints endpoints) {
    String remote = endpoints.remote();
    return endpoints.isUnixSocket()
        ? "unix:" + remote.substring(0, remote.lastIndexOf(':'))
        : remote;
  }

  private static String heading(String origin, int database, Instant time) {
    String micros = Integer.toString(1_000_000 + time.getNano() / 1000).substring(1);
    return "+" + time.getEpochSecond() + "." + micros + " [" + database + " " + origin + "]";
  }

  private static int lineBytes(byte[] heading, Request request, BitSet secrets) {
    long bytes = heading.length + 2L;
    for (int i = 0; i < request.count(); i++) {
      bytes +=
          secrets.get(i) ? REDACTED.length : quotedBytes(request.address(i), request.length(i));
    }
    if (bytes > MAX_LINE_BYTES) {
      throw new MemoryExhaustedException("no line can hold " + bytes + " bytes");
    }
    return (int) bytes;
  }

  private static long quotedBytes(long address, int length) {
    long bytes = 3;
    for (int i = 0; i < length; i++) {
      bytes += Escapes.of(Memory.getByte(address + i)).length();
    }
    return bytes;
  }

  /// Writes a space and the bytes in quotes, and returns where they end.
  private static long quote(long start, long address, int length) {
    long at = put(put(start, ' '), '"');
    for (int i = 0; i < length; i++) {
      String escaped = Escapes.of(Memory.getByte(address + i));
      for (int j = 0; j < escaped.length(); j++) {
        at = put(at, escaped.charAt(j));
      }
    }
    return put(at, '"');
  }

  private static long put(long at, int value) {
    Memory.putByte(at, value);
    return at + 1;
  }

  private static long put(long at, byte[] bytes) {
    Memory.copy(bytes, 0, at, bytes.length);
    return at + bytes.length;
  }
}
