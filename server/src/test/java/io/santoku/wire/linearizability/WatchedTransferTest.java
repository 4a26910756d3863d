package io.santoku.wire.linearizability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Concurrently;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Tellers move money by reading two balances and writing both back. Only `WATCH` keeps them from
/// overwriting each other, and only an atomic `EXEC` keeps the total steady.
class WatchedTransferTest {
  private static final List<String> ACCOUNTS = List.of("ada", "ben", "cy", "dee", "eve");
  private static final int TELLERS = 4;
  private static final int TRANSFERS_PER_TELLER = 500;

  /// The balances that the acknowledged transfers add up to. All start at zero.
  private final AtomicLongArray ledger = new AtomicLongArray(ACCOUNTS.size());

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();

  @Test
  void moneyIsNeitherMadeNorLost() throws Exception {
    var tellers = new ArrayList<Supplier<List<Long>>>();
    for (int seed = 0; seed < TELLERS; seed++) {
      var random = new Random(seed);
      tellers.add(() -> makeTransfers(random));
    }

    assertThat(Concurrently.run(tellers)).allSatisfy(totals -> assertThat(totals).containsOnly(0L));
    try (RespClient client = server.connect()) {
      assertThat(balances(client, ACCOUNTS))
          .isEqualTo(IntStream.range(0, ACCOUNTS.size()).mapToObj(ledger::get).toList());
    }
  }

  /// Returns the total of all accounts as seen after each transfer.
  private List<Long> makeTransfers(Random random) {
    var totals = new ArrayList<Long>();
    try (RespClient client = server.connect()) {
      while (totals.size() < TRANSFERS_PER_TELLER) {
        int from = random.nextInt(ACCOUNTS.size());
        int to = (from + random.nextInt(1, ACCOUNTS.size())) % ACCOUNTS.size();
        int amount = random.nextInt(1, 1_000);
        if (tryTransfer(client, ACCOUNTS.get(from), ACCOUNTS.get(to), amount)) {
          ledger.addAndGet(from, -amount);
          ledger.addAndGet(to, amount);
          totals.add(balances(client, ACCOUNTS).stream().mapToLong(Long::longValue).sum());
        }
      }
    }
    return totals;
  }

  private static boolean tryTransfer(RespClient client, String from, String to, int amount) {
    assertThat(client.query("WATCH", from, to)).isEqualTo(Resp.OK);
    List<Long> before = balances(client, List.of(from, to));
    List<Resp> replies =
        client.pipeline(
            List.of(
                List.of("MULTI"),
                List.of("SET", from, before.get(0) - amount),
                List.of("SET", to, before.get(1) + amount),
                List.of("EXEC")));
    return !replies.getLast().isNull();
  }

  private static List<Long> balances(RespClient client, List<String> accounts) {
    return client.query("MGET", accounts).elements().stream()
        .map(balance -> balance.isNull() ? 0 : balance.asLong())
        .toList();
  }
}
