package io.santoku.redis.geo;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GEO;
import static io.santoku.redis.zset.AddOptions.COUNTS_CHANGES;
import static io.santoku.redis.zset.AddOptions.NONE;
import static io.santoku.redis.zset.AddOptions.ONLY_EXISTING;
import static io.santoku.redis.zset.AddOptions.ONLY_NEW;

import io.santoku.engine.SortedSetValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Handler;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.zset.AddOptions;
import io.santoku.redis.zset.SortedSets;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/// Adding places, and asking about them by name.
final class PlaceCommands {
  static final List<Command> ALL =
      List.of(
          GEO.command(
                  "GEOADD key [NX|XX] [CH] longitude latitude member [longitude latitude member ...]",
                  "Adds places to a sorted set, or moves them.")
              .arity(-5)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.UPDATE)
              .handledBy(PlaceCommands::add),
          GEO.command("GEOPOS key [member ...]", "Returns the coordinates of places.")
              .arity(-2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(describingEach(GeoReplies::coordinates, Reply::nilArray)),
          GEO.command("GEOHASH key [member ...]", "Returns the standard geohashes of places.")
              .arity(-2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(describingEach(GeoReplies::geohash, Reply::nil)),
          GEO.command(
                  "GEODIST key member1 member2 [M|KM|FT|MI]",
                  "Returns the distance between two places.")
              .arity(-4)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy(PlaceCommands::distance));

  private static final int WORDS_PER_PLACE = 3;

  private PlaceCommands() {}

  private static void add(Call call, Request arguments, Reply reply) {
    int options = NONE;
    int first = 2;
    for (; first < arguments.count(); first++) {
      int option = AddOptions.at(arguments, first) & (ONLY_NEW | ONLY_EXISTING | COUNTS_CHANGES);
      if (option == NONE) {
        break;
      }
      options |= option;
    }
    int words = arguments.count() - first;
    if (words == 0
        || words % WORDS_PER_PLACE != 0
        || AddOptions.hasSeveral(options, ONLY_NEW | ONLY_EXISTING)) {
      throw ErrorReply.syntax();
    }
    reply.integer(putAll(call, arguments, first, options));
  }

  /// Every place is checked before any is written. Those after the first are read twice, not kept.
  private static long putAll(Call call, Request arguments, int first, int options) {
    double firstScore = Point.at(arguments, first).score();
    for (int i = first + WORDS_PER_PLACE; i < arguments.count(); i += WORDS_PER_PLACE) {
      Point.at(arguments, i);
    }
    SortedSetValue set = SortedSets.write(call, 1);
    long counted = 0;
    for (int i = first; i < arguments.count(); i += WORDS_PER_PLACE) {
      double score = i == first ? firstScore : Point.at(arguments, i).score();
      counted += AddOptions.put(set, arguments.slice(i + 2), score, options) ? 1 : 0;
    }
    return counted;
  }

  private static Handler describingEach(ObjDoubleConsumer<Call> byScore, Consumer<Reply> missing) {
    return (call, arguments, reply) -> {
      SortedSetValue set = SortedSets.read(call, 1);
      reply.array(arguments.count() - 2);
      for (int i = 2; i < arguments.count(); i++) {
        if (set.find(arguments.slice(i))) {
          byScore.accept(call, set.score());
        } else {
          missing.accept(reply);
        }
      }
    };
  }

  private static void distance(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 5) {
      throw ErrorReply.syntax();
    }
    Unit unit = arguments.count() == 5 ? Unit.at(arguments, 4) : Unit.METER;
    SortedSetValue set = SortedSets.read(call, 1);
    if (!set.find(arguments.slice(2))) {
      reply.nil();
      return;
    }
    Point from = Point.ofScore(set.score());
    if (set.find(arguments.slice(3))) {
      GeoReplies.distance(call, unit.fromMeters(from.metersTo(Point.ofScore(set.score()))));
    } else {
      reply.nil();
    }
  }
}
