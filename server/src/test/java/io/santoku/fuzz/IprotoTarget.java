package io.santoku.fuzz;

import static io.santoku.fuzz.Conversation.CUT;
import static io.santoku.fuzz.SampleValues.tuple;
import static io.santoku.tarantool.PacketKeys.DATA;
import static io.santoku.tarantool.PacketKeys.ERROR;
import static io.santoku.tarantool.PacketKeys.EXPRESSION;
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
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.Door;
import io.santoku.tarantool.RequestType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Packets to the Tarantool door, from the guest of `spaces.lua`. A piece that starts with a map is
/// given its length, and any other is sent as it is. Afterwards, deleting every tuple must empty
/// every index.
final class IprotoTarget implements FuzzTarget {
  private static final List<Integer> SPACES = List.of(512, 513, 514, 515);
  private static final int INDEXES = 3;
  private static final int GREETING_BYTES = 128;
  private static final int ITERATOR_ALL = 2;

  /// For each space, a key of each index that finds a tuple.
  private static final List<List<List<?>>> KEYS =
      List.of(
          List.of(List.of(1), List.of("W1", 1), List.of(1.5)),
          List.of(List.of(1), List.of("w1", 1), List.of("w")),
          List.of(List.of(1), List.of(0, 0, 2.5, 2.5), List.of(1)),
          List.of(List.of(1), List.of(2), List.of(1)));

  private final FencedServer server;
  private final Door door;
  private final String filling;
  private final String listing;

  IprotoTarget() throws Exception {
    Path app = Path.of(IprotoTarget.class.getResource("/fuzz/spaces.lua").toURI());
    server = new FencedServer("app \"" + app + "\"", "sql-time-limit 1000");
    door = server.doors().tarantool();
    var inserts = new StringBuilder();
    var selects = new StringBuilder();
    for (int space : SPACES) {
      for (int i = 0; i < INDEXES; i++) {
        inserts.append(packet(RequestType.INSERT, Map.of(SPACE_ID, space, TUPLE, tuple(i))));
        selects.append(framed(select(space, i, ITERATOR_ALL, List.of())));
      }
    }
    filling = inserts.toString();
    listing = selects.toString();
    byte[] refusal = ask(packet(RequestType.EVAL, Map.of(EXPRESSION, ""))).getFirst().get(ERROR);
    assertThat(refusal).asString().contains("is denied");
  }

  @Override
  public List<byte[]> seeds() {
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

  @Override
  public List<String> words() {
    return List.of(CUT, "[*]", "[1]", "map.a", "point");
  }

  @Override
  public void run(byte[] input) throws Exception {
    assertThat(ask(filling)).noneMatch(body -> body.containsKey(ERROR));
    try {
      List<String> pieces =
          Conversation.piecesOf(input).stream()
              .map(piece -> !piece.isEmpty() && piece.charAt(0) >> 4 == 8 ? framed(piece) : piece)
              .toList();
      for (String answer : server.send(door, pieces)) {
        bodiesIn(answer);
      }
    } finally {
      deleteEveryTuple();
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private void deleteEveryTuple() throws Exception {
    List<Map<Integer, byte[]>> contents = ask(listing);
    var deletions = new StringBuilder();
    for (int space : SPACES) {
      var tuples = new MessageReader(contents.get(SPACES.indexOf(space) * INDEXES).get(DATA));
      for (int left = tuples.readArrayHeader(); left > 0; left--) {
        int fields = tuples.readArrayHeader();
        List<?> key = List.of(Messages.read(tuples));
        tuples.skip(fields - 1);
        deletions.append(packet(RequestType.DELETE, Map.of(SPACE_ID, space, KEY, key)));
      }
    }
    List<Map<Integer, byte[]>> bodies = ask(deletions + listing);
    for (Map<Integer, byte[]> left :
        bodies.subList(bodies.size() - contents.size(), bodies.size())) {
      assertThat(Messages.decode(left.get(DATA))).isEqualTo(List.of());
    }
  }

  private List<Map<Integer, byte[]>> ask(String packets) throws Exception {
    return bodiesIn(server.send(door, List.of(packets)).getFirst());
  }

  /// It throws unless the replies are whole and well formed.
  private static List<Map<Integer, byte[]>> bodiesIn(String answer) {
    var reader =
        new MessageReader(
            Conversation.bytes(answer), answer.startsWith("Tarantool") ? GREETING_BYTES : 0);
    var bodies = new ArrayList<Map<Integer, byte[]>>();
    while (reader.hasNext()) {
      long end = reader.readUnsigned() + reader.position();
      reader.skip();
      var body = new HashMap<Integer, byte[]>();
      for (int left = reader.readMapHeader(); left > 0; left--) {
        body.put((int) reader.readUnsigned(), reader.readEncoded());
      }
      assertThat(reader.position()).isEqualTo(end);
      bodies.add(body);
    }
    return bodies;
  }

  private static String select(int space, int index, int iterator, List<?> key) {
    return request(
        RequestType.SELECT,
        Map.of(
            SPACE_ID, space, INDEX_ID, index, ITERATOR, iterator, KEY, key, OFFSET, 0, LIMIT, 999));
  }

  private static String packet(RequestType type, Map<Integer, ?> body) {
    return framed(request(type, body));
  }

  private static String request(RequestType type, Map<Integer, ?> body) {
    return Conversation.text(Messages.encode(new TreeMap<>(Map.of(TYPE, type.code(), SYNC, 1))))
        + Conversation.text(Messages.encode(new TreeMap<>(body)));
  }

  private static String framed(String request) {
    return Conversation.text(Messages.encode(request.length())) + request;
  }
}
