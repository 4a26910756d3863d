package io.santoku.wire.access;

import static io.santoku.wire.MemcachedSocket.ints;
import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.changes;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.COUNTER;
import static io.santoku.wire.access.Vault.KEY;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.wire.MemcachedSocket.Packet;
import io.santoku.wire.access.DataRoute.Effect;
import java.util.Base64;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The text, meta and binary protocols.
final class MemcachedRoutes {
  private static final String HOUR = ints(3600);
  private static final String FLAGS_AND_EXPIRY = ints(0, 0);
  private static final String BY_ONE = ints(0, 1, 0, 0, 0);

  private MemcachedRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(
            text(Effect.READS, "get KEY", "gets KEY", "get own:a KEY", "mg KEY v"),
            text(Effect.COPIES, "gat 3600 KEY", "gats 3600 KEY", "mg KEY v T3600"),
            text(
                Effect.CHANGES,
                "set KEY 0 0 3|a b",
                "add KEY:new 0 0 3|a b",
                "replace KEY 0 0 3|a b",
                "append KEY 0 0 3|a b",
                "prepend KEY 0 0 3|a b",
                "incr COUNTER 1",
                "decr COUNTER 1",
                "touch KEY 3600",
                "delete KEY",
                "flush_all",
                "ms KEY 3|a b",
                "ms KEY 3 MA|a b",
                "md KEY",
                "ma COUNTER",
                "mg KEY:new N3600"),
            Stream.of(
                reads(
                    KEYS,
                    "Memcached mg with a key in base64",
                    visit -> visit.memcached("mg " + base64(KEY) + " b v")),
                changes(KEYS, "Memcached cas", MemcachedRoutes::compareAndSet)),
            binary(Effect.READS, "", KEY, "", 0x00, 0x09, 0x0c, 0x0d),
            binary(Effect.COPIES, HOUR, KEY, "", 0x1d, 0x1e, 0x23, 0x24),
            binary(Effect.CHANGES, FLAGS_AND_EXPIRY, KEY, "x", 0x01, 0x11, 0x03, 0x13),
            binary(Effect.CHANGES, FLAGS_AND_EXPIRY, KEY + ":new", "x", 0x02, 0x12),
            binary(Effect.CHANGES, "", KEY, "x", 0x0e, 0x19, 0x0f, 0x1a),
            binary(Effect.CHANGES, "", KEY, "", 0x04, 0x14),
            binary(Effect.CHANGES, BY_ONE, COUNTER, "", 0x05, 0x15, 0x06, 0x16),
            binary(Effect.CHANGES, HOUR, KEY, "", 0x1c),
            binary(Effect.CHANGES, "", "", "", 0x08, 0x18))
        .flatMap(routes -> routes);
  }

  /// A bar parts a request's lines.
  private static Stream<DataRoute> text(Effect effect, String... requests) {
    return Stream.of(requests)
        .map(request -> {
          String[] lines = request.replace("KEY", KEY).replace("COUNTER", COUNTER).split("\\|");
          return new DataRoute(
              "Memcached " + request, KEYS, effect, Set.of(), visit -> visit.memcached(lines));
        });
  }

  private static Stream<DataRoute> binary(
      Effect effect, String extras, String key, String value, int... opcodes) {
    return IntStream.of(opcodes)
        .mapToObj(opcode ->
            new DataRoute(
                "Memcached opcode 0x%02x".formatted(opcode),
                KEYS,
                effect,
                Set.of(),
                visit -> visit.memcached(Packet.of(opcode, extras, key, value))));
  }

  private static String compareAndSet(Visit visit) {
    String token = visit.as(Visitor.OWNER).memcached("mg " + KEY + " c").substring("HD c".length());
    return visit.memcached("cas " + KEY + " 0 0 3 " + token, "a b");
  }

  private static String base64(String key) {
    return Base64.getEncoder().encodeToString(key.getBytes(US_ASCII));
  }
}
