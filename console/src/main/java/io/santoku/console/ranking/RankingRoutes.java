package io.santoku.console.ranking;

import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import io.santoku.redis.client.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The biggest and the hottest keys.
public final class RankingRoutes {
  record HotKey(long database, Bytes key, long uses) {}

  /// It is under way while any time remains.
  ///
  /// @param maxMissedUses the most by which a key's uses may be too low
  record HeatCount(
      long startMillis,
      long elapsedMillis,
      long remainingMillis,
      long uses,
      long maxMissedUses,
      List<HotKey> keys) {}

  record HottestKeys(@Nullable HeatCount latest) {}

  record HeatDuration(int seconds) {}

  private static final int MAX_HOT_KEYS = 25;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.post(
              "/api/biggest-keys",
              "One step of a scan, which starts and ends at the cursor `0`: the 25 biggest of"
                  + " about `count` keys (at most 10,000), and their totals by type. It takes"
                  + " `SCAN`, and `MEMORY USAGE` and `TYPE` on each key that matches. Lengths also"
                  + " take `CLIENT NO-TOUCH` and such as `HLEN`, and the first step's"
                  + " `databaseKeys` takes `DBSIZE`; without those they are null.",
              SizeScan.SizeQuery.class,
              SizeScan.SizeStep.class,
              SizeScan::step),
          Route.get(
              "/api/hottest-keys",
              "The 25 keys that Redis commands named most often on this node during the latest"
                  + " count, which may be under way. It takes `KEYHEAT GET` and the right to read"
                  + " every key.",
              HottestKeys.class,
              RankingRoutes::hottest),
          Route.post(
              "/api/hottest-keys/start",
              "Counts the uses of keys on this node for up to 600 seconds. It takes `KEYHEAT"
                  + " START`.",
              HeatDuration.class,
              Nothing.class,
              RankingRoutes::startCounting),
          Route.post(
              "/api/hottest-keys/stop",
              "Ends the count early. It takes `KEYHEAT STOP`.",
              Nothing.class,
              Nothing.class,
              RankingRoutes::stopCounting));

  private RankingRoutes() {}

  private static HottestKeys hottest(Call call) {
    Answer count = call.node().run("KEYHEAT", "GET", MAX_HOT_KEYS);
    return new HottestKeys(count.isNil() ? null : describe(count));
  }

  private static HeatCount describe(Answer count) {
    return new HeatCount(
        count.field("start-unix-ms").number(),
        count.field("elapsed-ms").number(),
        count.field("remaining-ms").number(),
        count.field("uses").number(),
        count.field("max-missed").number(),
        count.field("keys").items().stream()
            .map(key ->
                new HotKey(key.item(0).number(), Bytes.of(key.item(1)), key.item(2).number()))
            .toList());
  }

  private static Nothing startCounting(Call call, HeatDuration duration) {
    call.node().run("KEYHEAT", "START", duration.seconds());
    return new Nothing();
  }

  private static Nothing stopCounting(Call call, Nothing nothing) {
    call.node().run("KEYHEAT", "STOP");
    return nothing;
  }
}
