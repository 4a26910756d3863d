package io.santoku.fuzz;

import static io.santoku.fuzz.Conversation.CUT;
import static io.santoku.fuzz.IprotoRequests.INDEXES;
import static io.santoku.fuzz.IprotoRequests.SPACES;
import static io.santoku.fuzz.IprotoRequests.framed;
import static io.santoku.fuzz.IprotoRequests.packet;
import static io.santoku.fuzz.IprotoRequests.select;
import static io.santoku.fuzz.SampleValues.tuple;
import static io.santoku.tarantool.PacketKeys.DATA;
import static io.santoku.tarantool.PacketKeys.ERROR;
import static io.santoku.tarantool.PacketKeys.EXPRESSION;
import static io.santoku.tarantool.PacketKeys.KEY;
import static io.santoku.tarantool.PacketKeys.SPACE_ID;
import static io.santoku.tarantool.PacketKeys.TUPLE;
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

/// Packets to the Tarantool door, from the guest of `spaces.lua`. A piece that starts with a map is
/// given its length, and any other is sent as it is. Afterwards, deleting every tuple must empty
/// every index.
final class IprotoTarget implements FuzzTarget {
  private static final int GREETING_BYTES = 128;
  private static final int ITERATOR_ALL = 2;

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
    return IprotoRequests.samples();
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
}
