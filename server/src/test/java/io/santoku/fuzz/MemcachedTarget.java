package io.santoku.fuzz;

import static io.santoku.fuzz.Conversation.CUT;
import static io.santoku.wire.MemcachedSocket.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.network.Door;
import io.santoku.wire.MemcachedSocket.Packet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Raw bytes to the Memcached door, cut into reads: text, meta and binary.
final class MemcachedTarget implements FuzzTarget {
  private static final char RESPONSE = 0x81;
  private static final int HEADER_BYTES = 24;
  private static final int LAST_OPCODE = 0x24;
  private static final Pattern LINE =
      Pattern.compile("(?:(?:VALUE [^ \n]+ \\d+|VA) (\\d+))?[^\n]*\r\n");

  private static final List<String> REDIS_KEYS = List.of("SET a 5\nSET t v EX 9\nRPUSH l v\n");
  private static final List<String> CANCEL_FLUSH = List.of("flush_all\r\nstats detail off\r\n");

  private final FencedServer server = new FencedServer("memcached-max-item-size 2kb");
  private final Door door = server.doors().memcached();

  MemcachedTarget() throws Exception {}

  @Override
  public List<byte[]> seeds() {
    var seeds = new ArrayList<String>();
    Stream.of(
            "set k 1 100 2\n12\nincr k 1\ndecr k 99 noreply\ngets k a l\n",
            "add k 0 -1 1\nv\nreplace a 0 0 1" + CUT + "\nv" + CUT + "\ncas a 0 0 1 1\nv\n",
            "append a 0 0 1\nv\nprepend t 0 0 1\nv\ntouch a 5\ngat 5 a t\ngats 0 a\ndelete a 0\n",
            "ms k 2 T9 F5 MS c k Oab\nhi\nmg k s v t f c h l k T1 R30\nme k\nmn\n",
            "mg n N30 v\nmd a I T30 q\nmg a v c\nms a 1 I C1\nv\nms YQ== 1 b MA\nv\n",
            "ma n N0 J9 D2 MD v t c\nma a M+ q\nmd a C5 k\n",
            "set k 0 0 3000\n" + "v".repeat(3000) + "\nget k\n",
            "stats\nstats settings\nstats items\nstats slabs\nstats cachedump 1 5\nstats reset\n",
            "stats detail on\nget a:b\nstats detail dump\n",
            "flush_all 10\nverbosity 1\nversion\nlru_crawler metadump all\nquit\n")
        .forEach(text -> seeds.add(text.replace("\n", "\r\n")));
    for (int opcode = 0; opcode <= LAST_OPCODE; opcode++) {
      seeds.add(binary(opcode).wire() + CUT + binary(0).wire());
    }
    return seeds.stream().map(Conversation::bytes).toList();
  }

  @Override
  public List<String> words() {
    return List.of(
        CUT, "\r\n", " noreply", " -1", "2147483647", "4294967296", "18446744073709551615");
  }

  @Override
  public void run(byte[] input) throws Exception {
    try {
      server.send(server.doors().redis(), REDIS_KEYS);
      for (String answer : server.send(door, Conversation.piecesOf(input))) {
        if (answer.indexOf(RESPONSE) == 0) {
          requireWholePackets(ByteBuffer.wrap(Conversation.bytes(answer)));
        } else {
          requireWholeLines(answer);
        }
      }
    } finally {
      server.send(door, CANCEL_FLUSH);
      server.reset();
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private static Packet binary(int opcode) {
    return switch (opcode) {
      case 0x01, 0x02, 0x03, 0x11, 0x12, 0x13 -> Packet.of(opcode, ints(1, 100), "a", "7");
      case 0x05, 0x06, 0x15, 0x16 -> Packet.of(opcode, ints(0, 1, 0, 9, 100), "a", "");
      case 0x0E, 0x0F, 0x19, 0x1A -> Packet.of(opcode, "", "a", "7");
      case 0x1C, 0x1D, 0x1E, 0x23, 0x24 -> Packet.of(opcode, ints(100), "a", "");
      case 0x08, 0x18, 0x1B -> Packet.of(opcode, ints(1), "", "");
      case 0x07, 0x0A, 0x0B, 0x10, 0x17, 0x20 -> Packet.of(opcode, "", "", "");
      case 0x21, 0x22 -> Packet.of(opcode, "", "PLAIN", "\0default\0x");
      default -> Packet.of(opcode, "", "a", "");
    };
  }

  private static void requireWholePackets(ByteBuffer answer) {
    while (answer.hasRemaining()) {
      ByteBuffer header = answer.slice();
      assertThat(header.get(0)).isEqualTo((byte) RESPONSE);
      assertThat(header.getInt(8)).isGreaterThanOrEqualTo(header.getShort(2) + header.get(4));
      answer.position(answer.position() + HEADER_BYTES + header.getInt(8));
    }
  }

  private static void requireWholeLines(String answer) {
    Matcher line = LINE.matcher(answer);
    for (int at = 0; at < answer.length(); ) {
      assertThat(line.region(at, answer.length()).lookingAt()).as("a line at %d", at).isTrue();
      at = line.end();
      if (line.group(1) != null) {
        at += Integer.parseInt(line.group(1));
        assertThat(answer.startsWith("\r\n", at)).as("a value's end at %d", at).isTrue();
        at += 2;
      }
    }
  }
}
