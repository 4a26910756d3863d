package io.santoku.fuzz;

import static io.santoku.fuzz.Conversation.CUT;
import static io.santoku.wire.RespClient.encode;

import io.santoku.network.Door;
import io.santoku.redis.RedisDoor;
import java.util.List;
import java.util.stream.Stream;

/// Raw bytes to the Redis door, cut into reads.
final class RespTarget implements FuzzTarget {
  private final FencedServer server = new FencedServer();
  private final Door door = server.doors().redis();

  RespTarget() throws Exception {}

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            encode("SET", "k", "v") + encode("GET", "k"),
            "*2\r\n$4\r" + CUT + "\nECHO\r\n$" + CUT + "3\r\na" + CUT + "bc\r\n*0\r\n*-1\r\n",
            "SET \"a \\x41\\n\" 'b\\'c'\r\n\r\nKEYS [a-c]*\\?\nQUIT\n",
            "HELLO 3 AUTH default x SETNAME n\nCLIENT TRACKING ON BCAST PREFIX k\nSET k 1\nRESET\n",
            "CLIENT TRACKING ON OPTIN\nCLIENT CACHING YES\nGET k\nCLIENT TRACKINGINFO\n",
            "PSUBSCRIBE __key*\nSUBSCRIBE a\nSSUBSCRIBE b\nPING\nUNSUBSCRIBE\n",
            "HELLO 3\nPSUBSCRIBE *\nPUBLISH a b\nPUBSUB NUMSUB a\nDEL k\n",
            "WATCH k\nMULTI\nINCR k\nSELECT 1\nEXEC\n",
            "BLPOP k 0\nPING\n" + CUT + "LPUSH k v\n",
            "CLIENT REPLY SKIP\nPING\nCLIENT SETINFO LIB-NAME x\nCLIENT INFO\n",
            "COMMAND GETKEYS ZUNIONSTORE d 1 k\nCOMMAND INFO get\nACL DRYRUN default SORT k\n",
            "COMMAND GETKEYSANDFLAGS XREAD STREAMS k 0\nMEMORY USAGE k\nINFO keyspace\n")
        .map(Conversation::bytes)
        .toList();
  }

  @Override
  public List<String> words() {
    return Stream.concat(
            Stream.of(CUT, "\r\n", "*1\r\n", "$-1\r\n", "2147483648", "9223372036854775807"),
            RedisDoor.COMMANDS.all().stream().map(each -> each.name().replace('|', ' ') + " "))
        .toList();
  }

  @Override
  public void run(byte[] input) throws Exception {
    try {
      for (String answer : server.send(door, Conversation.piecesOf(input))) {
        FencedServer.repliesIn(answer);
      }
    } finally {
      server.reset();
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
