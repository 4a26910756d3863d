package io.santoku.fuzz;

import static io.santoku.fuzz.Conversation.CUT;
import static io.santoku.fuzz.SampleValues.tuple;
import static io.santoku.tarantool.PacketKeys.FEATURES;
import static io.santoku.tarantool.PacketKeys.FUNCTION_NAME;
import static io.santoku.tarantool.PacketKeys.INDEX_BASE;
import static io.santoku.tarantool.PacketKeys.INDEX_ID;
import static io.santoku.tarantool.PacketKeys.ITERATOR;
import static io.santoku.tarantool.PacketKeys.KEY;
import static io.santoku.tarantool.PacketKeys.LIMIT;
import static io.santoku.tarantool.PacketKeys.OFFSET;
import static io.santoku.tarantool.PacketKeys.OPERATIONS;
import static io.santoku.tarantool.PacketKeys.SPACE_ID;
import static io.santoku.tarantool.PacketKeys.SQL_BIND;
import static io.santoku.tarantool.PacketKeys.SQL_TEXT;
import static io.santoku.tarantool.PacketKeys.SYNC;
import static io.santoku.tarantool.PacketKeys.TUPLE;
import static io.santoku.tarantool.PacketKeys.TYPE;
import static io.santoku.tarantool.PacketKeys.USER_NAME;

import io.santoku.engine.tuple.Messages;
import io.santoku.tarantool.RequestType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Requests to the spaces of `spaces.lua`, one byte a character. Only a packet has its length.
final class IprotoRequests {
  static final List<Integer> SPACES = List.of(512, 513, 514, 515);
  static final int INDEXES = 3;

  /// For each space, a key of each index that finds a tuple.
  private static final List<List<List<?>>> KEYS =
      List.of(
          List.of(List.of(1), List.of("W1", 1), List.of(1.5)),
          List.of(List.of(1), List.of("w1", 1), List.of("w")),
          List.of(List.of(1), List.of(0, 0, 2.5, 2.5), List.of(1)),
          List.of(List.of(1), List.of(2), List.of(1)));

  private IprotoRequests() {}

  static List<byte[]> samples() {
    var seeds = new ArrayList<String>();
    for (int space : SPACES) {
      for (int index = 0; index < INDEXES; index++) {
        List<?> key = KEYS.get(SPACES.indexOf(space)).get(index);
        seeds.add(select(space, index, 0, key) + CUT + select(space, index, 5, key));
        seeds.add(request(RequestType.DELETE, Map.of(SPACE_ID, space, INDEX_ID, index, KEY, key)));
      }
      seeds.add(request(RequestType.REPLACE, Map.of(SPACE_ID, space, TUPLE, tuple(5))));
      for (List<?> changes : SampleValues.UPDATES) {
        seeds.add(
            request(
                RequestType.UPDATE,
                Map.of(SPACE_ID, space, INDEX_BASE, 1, KEY, List.of(1), TUPLE, changes)));
        seeds.add(
            request(
                RequestType.UPSERT, Map.of(SPACE_ID, space, TUPLE, tuple(1), OPERATIONS, changes)));
      }
    }
    for (Object scalar : SampleValues.SCALARS) {
      seeds.add(select(512, 2, 5, List.of(scalar)));
      seeds.add(
          request(RequestType.EXECUTE, Map.of(SQL_TEXT, "SELECT ?", SQL_BIND, List.of(scalar))));
    }
    seeds.add(select(281, 2, 0, List.of("s512")));
    seeds.add(request(RequestType.PREPARE, Map.of(SQL_TEXT, "SELECT * FROM \"s512\"")));
    seeds.add(request(RequestType.CALL, Map.of(FUNCTION_NAME, "f", TUPLE, List.of())));
    seeds.add(request(RequestType.ID, Map.of(FEATURES, List.of(1))));
    seeds.add(
        request(
            RequestType.AUTH,
            Map.of(USER_NAME, "admin", TUPLE, List.of("chap-sha1", new byte[20]))));
    seeds.add("\315\0" + CUT + "\3" + CUT + "\201\0\100");
    return seeds.stream().map(Conversation::bytes).toList();
  }

  static String select(int space, int index, int iterator, List<?> key) {
    return request(
        RequestType.SELECT,
        Map.of(
            SPACE_ID, space, INDEX_ID, index, ITERATOR, iterator, KEY, key, OFFSET, 0, LIMIT, 999));
  }

  static String packet(RequestType type, Map<Integer, ?> body) {
    return framed(request(type, body));
  }

  private static String request(RequestType type, Map<Integer, ?> body) {
    return Conversation.text(Messages.encode(new TreeMap<>(Map.of(TYPE, type.code(), SYNC, 1))))
        + Conversation.text(Messages.encode(new TreeMap<>(body)));
  }

  static String framed(String request) {
    return Conversation.text(Messages.encode(request.length())) + request;
  }
}
