package io.santoku.redis.geo;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.GEO;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Handler;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.geo.Cover.Cell;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.zset.SortedSets;
import java.util.List;

/// Finding the places within a circle or a box.
final class SearchCommands {
  private static final String UNIT = " (M|KM|FT|MI)";
  private static final String AROUND_POINT = " key longitude latitude radius" + UNIT;
  private static final String AROUND_MEMBER = " key member radius" + UNIT;
  private static final String AREA =
      " (FROMMEMBER member|FROMLONLAT longitude latitude) (BYRADIUS radius|BYBOX width height)"
          + UNIT;
  private static final String CHOICE = " [ASC|DESC] [COUNT count [ANY]]";
  private static final String LISTING = CHOICE + " [WITHCOORD] [WITHDIST] [WITHHASH]";

  static final List<Command> ALL =
      List.of(
          reading(
              "GEOSEARCH key" + AREA,
              "Returns the places within a circle or a box.",
              -7,
              SearchForm.SEARCH),
          GEO.command(
                  "GEOSEARCHSTORE destination source" + AREA + CHOICE + " [STOREDIST]",
                  "Stores the places within a circle or a box.")
              .arity(-8)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.OVERWRITE)
              .key(2, KeyUse.READ)
              .handledBy(searching(SearchForm.SEARCH_AND_STORE)),
          reading(
              "GEORADIUS_RO" + AROUND_POINT,
              "Returns the places near a point.",
              -6,
              SearchForm.RADIUS_READ_ONLY),
          reading(
              "GEORADIUSBYMEMBER_RO" + AROUND_MEMBER,
              "Returns the places near another.",
              -5,
              SearchForm.RADIUS_BY_MEMBER_READ_ONLY),
          readingOrStoring(
              "GEORADIUS" + AROUND_POINT,
              "Returns or stores the places near a point.",
              SearchForm.RADIUS),
          readingOrStoring(
              "GEORADIUSBYMEMBER" + AROUND_MEMBER,
              "Returns or stores the places near another.",
              SearchForm.RADIUS_BY_MEMBER));

  private SearchCommands() {}

  private static Command reading(String usage, String summary, int arity, SearchForm form) {
    return GEO.command(usage + LISTING, summary)
        .arity(arity)
        .flags(READONLY)
        .key(1, KeyUse.READ)
        .handledBy(searching(form));
  }

  private static Command readingOrStoring(String usage, String summary, SearchForm form) {
    return GEO.command(usage + LISTING + " [STORE key|STOREDIST key]", summary)
        .arity(-form.firstOption)
        .flags(WRITE, DENYOOM)
        .key(1, KeyUse.READ)
        .keyAfter(
            "STORE",
            form.firstOption,
            request -> findLast("store", request, form),
            KeyUse.OVERWRITE)
        .keyAfter(
            "STOREDIST",
            form.firstOption,
            request -> findLast("storedist", request, form),
            KeyUse.OVERWRITE)
        .handledBy(searching(form));
  }

  /// The index of the last `STORE` or of the last `STOREDIST`, which overrules the others, or zero.
  private static int findLast(String option, Request request, SearchForm form) {
    int found = 0;
    for (int at = form.firstOption; at < request.count(); at++) {
      if (request.isFollowed(at, "store") || request.isFollowed(at, "storedist")) {
        found = request.is(at, option) ? at : found;
        at++;
      }
    }
    return found;
  }

  private static Handler searching(SearchForm form) {
    Cause cause = form.takesAreaOptions() ? Cause.GEOSEARCHSTORE : Cause.GEORADIUSSTORE;
    return (call, arguments, reply) -> {
      SortedSetValue source = SortedSets.read(call, form.sourceIndex);
      var query = new SearchQuery(arguments, form, source);
      try (var matches = new Matches(call.server().network().allocator(), query.order())) {
        find(source, query, matches);
        if (query.stores()) {
          store(call, source, query, matches, cause);
        } else {
          list(call, source, query, matches, reply);
        }
      }
    };
  }

  private static void find(SortedSetValue source, SearchQuery query, Matches matches) {
    List<Cell> cells = Cover.of(query.center(), query.shape());
    for (int number = 0; number < cells.size(); number++) {
      Cell cell = cells.get(number);
      long rank = source.countBelow(cell.min(), /* orEqual= */ false);
      for (boolean more = source.seek(rank);
          more && source.score() < cell.max() && matches.size() < query.enough();
          more = source.next(), rank++) {
        double meters = query.shape().metersIfInside(query.center(), Point.ofScore(source.score()));
        if (!Double.isNaN(meters)) {
          matches.add(meters, number, rank);
        }
      }
    }
  }

  private static void list(
      Call call, SortedSetValue source, SearchQuery query, Matches matches, Reply reply) {
    long count = Math.min(matches.size(), query.count());
    reply.array(count);
    for (long i = 0; i < count; i++) {
      matches.take();
      source.seek(matches.rank());
      if (query.details() > 0) {
        reply.array(1 + query.details());
      }
      reply.bulk(source.name());
      if (query.withDistance()) {
        GeoReplies.distance(call, query.shape().unit().fromMeters(matches.meters()));
      }
      if (query.withHash()) {
        reply.integer((long) source.score());
      }
      if (query.withCoordinates()) {
        GeoReplies.coordinates(call, source.score());
      }
    }
  }

  private static void store(
      Call call, SortedSetValue source, SearchQuery query, Matches matches, Cause cause) {
    try (SortedSetValue result = SortedSets.draft(call)) {
      for (long left = Math.min(matches.size(), query.count()); left > 0; left--) {
        matches.take();
        source.seek(matches.rank());
        double score =
            query.storesDistance()
                ? query.shape().unit().fromMeters(matches.meters())
                : source.score();
        result.put(source.name(), score, Cause.NONE);
      }
      SortedSets.store(call, result, query.destinationIndex(), cause);
    }
  }
}
