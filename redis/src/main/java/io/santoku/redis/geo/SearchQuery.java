package io.santoku.redis.geo;

import io.santoku.engine.SortedSetValue;
import io.santoku.redis.geo.Matches.Order;
import io.santoku.redis.geo.Shape.Box;
import io.santoku.redis.geo.Shape.Circle;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// What a search asks for. It is read once the source is open, since Redis reports a center that is
/// no member ahead of mistakes in later arguments.
final class SearchQuery {
  private static final int NO_DESTINATION = 0;

  /// Stand in for a center or a shape that an empty source makes needless.
  private static final Point ANYWHERE = new Point(0, 0);

  private static final Shape ANY_SHAPE = new Circle(0, Unit.METER);

  private enum Given {
    NOT,
    BY_MEMBER,
    BY_COORDINATES
  }

  private final SearchForm form;
  private final SortedSetValue source;
  private Given centerGiven = Given.NOT;
  private Point center = ANYWHERE;
  private @Nullable Shape shape;
  private Order order = Order.AS_FOUND;
  private boolean hasCount;
  private long count = Long.MAX_VALUE;
  private boolean takesAny;
  private boolean withDistance;
  private boolean withHash;
  private boolean withCoordinates;
  private int destinationIndex;
  private boolean storesDistance;

  SearchQuery(Request arguments, SearchForm form, SortedSetValue source) {
    this.form = form;
    this.source = source;
    readFixedArguments(arguments);
    for (int i = form.firstOption; i < arguments.count(); ) {
      i += readOption(arguments, i);
    }
    check(arguments);
  }

  Point center() {
    return center;
  }

  Shape shape() {
    return shape == null ? ANY_SHAPE : shape;
  }

  /// A count asks for the nearest places, unless any will do.
  Order order() {
    return order == Order.AS_FOUND && hasCount && !takesAny ? Order.NEAREST_FIRST : order;
  }

  /// The most places to give.
  long count() {
    return count;
  }

  /// After how many places the search may stop.
  long enough() {
    return takesAny ? count : Long.MAX_VALUE;
  }

  boolean withDistance() {
    return withDistance;
  }

  boolean withHash() {
    return withHash;
  }

  boolean withCoordinates() {
    return withCoordinates;
  }

  /// How many things a reply says of each place, besides its name.
  int details() {
    return (withDistance ? 1 : 0) + (withHash ? 1 : 0) + (withCoordinates ? 1 : 0);
  }

  boolean stores() {
    return destinationIndex != NO_DESTINATION;
  }

  int destinationIndex() {
    return destinationIndex;
  }

  boolean storesDistance() {
    return storesDistance;
  }

  private void readFixedArguments(Request arguments) {
    switch (form) {
      case RADIUS, RADIUS_READ_ONLY -> {
        center = Point.at(arguments, 2);
        shape = Circle.at(arguments, 4);
      }
      case RADIUS_BY_MEMBER, RADIUS_BY_MEMBER_READ_ONLY -> {
        center = memberAt(arguments, 2);
        shape = source.isEmpty() ? ANY_SHAPE : Circle.at(arguments, 3);
      }
      case SEARCH_AND_STORE -> destinationIndex = 1;
      case SEARCH -> {}
    }
  }

  /// Returns how many arguments the option has, its name included.
  private int readOption(Request arguments, int index) {
    if (readFlag(arguments, index)) {
      return 1;
    }
    if (arguments.isFollowed(index, "count")) {
      hasCount = true;
      count = arguments.integer(index + 1);
      if (count <= 0) {
        throw new ErrorReply("ERR COUNT must be > 0");
      }
      return 2;
    }
    if (form.takesAreaOptions()) {
      return readAreaOption(arguments, index);
    }
    storesDistance = arguments.isFollowed(index, "storedist");
    if (!form.takesDestinationOption()
        || !(storesDistance || arguments.isFollowed(index, "store"))) {
      throw ErrorReply.syntax();
    }
    destinationIndex = index + 1;
    return 2;
  }

  private boolean readFlag(Request arguments, int index) {
    if (arguments.is(index, "withdist")) {
      withDistance = true;
    } else if (arguments.is(index, "withhash")) {
      withHash = true;
    } else if (arguments.is(index, "withcoord")) {
      withCoordinates = true;
    } else if (arguments.is(index, "any")) {
      takesAny = true;
    } else if (arguments.is(index, "asc")) {
      order = Order.NEAREST_FIRST;
    } else if (arguments.is(index, "desc")) {
      order = Order.FURTHEST_FIRST;
    } else if (form == SearchForm.SEARCH_AND_STORE && arguments.is(index, "storedist")) {
      storesDistance = true;
    } else {
      return false;
    }
    return true;
  }

  /// An option may be repeated, but not mixed with its alternative.
  private int readAreaOption(Request arguments, int index) {
    int left = arguments.count() - index;
    if (left >= 2 && arguments.is(index, "frommember") && centerGiven != Given.BY_COORDINATES) {
      centerGiven = Given.BY_MEMBER;
      center = memberAt(arguments, index + 1);
      return 2;
    }
    if (left >= 3 && arguments.is(index, "fromlonlat") && centerGiven != Given.BY_MEMBER) {
      centerGiven = Given.BY_COORDINATES;
      center = Point.at(arguments, index + 1);
      return 3;
    }
    if (left >= 3 && arguments.is(index, "byradius") && !(shape instanceof Box)) {
      shape = Circle.at(arguments, index + 1);
      return 3;
    }
    if (left >= 4 && arguments.is(index, "bybox") && !(shape instanceof Circle)) {
      shape = Box.at(arguments, index + 1);
      return 4;
    }
    throw ErrorReply.syntax();
  }

  private Point memberAt(Request arguments, int index) {
    if (source.isEmpty()) {
      return ANYWHERE;
    }
    if (!source.find(arguments.slice(index))) {
      throw new ErrorReply("ERR could not decode requested zset member");
    }
    return Point.ofScore(source.score());
  }

  private void check(Request arguments) {
    if (stores() && details() > 0) {
      String storing = form.takesAreaOptions() ? "GEOSEARCHSTORE" : "STORE option in GEORADIUS";
      throw new ErrorReply(
          "ERR " + storing + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
    }
    if (form.takesAreaOptions() && centerGiven == Given.NOT) {
      throw new ErrorReply(
          "ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for " + arguments.text(0));
    }
    if (shape == null) {
      throw new ErrorReply(
          "ERR exactly one of BYRADIUS and BYBOX can be specified for " + arguments.text(0));
    }
    if (takesAny && !hasCount) {
      throw new ErrorReply("ERR the ANY argument requires COUNT argument");
    }
  }
}
