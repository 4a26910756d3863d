package io.santoku.wire.differential;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Places scattered around a point, and searches on the same scale.
///
/// Each turn makes its set anew, with no two places in one spot, because Redis's order for equal
/// distances under `COUNT` is an accident of its sort.
final class GeoFamily implements CommandFamily {
  /// Stored distances may differ in the last digit, so they have a key that is deleted at once.
  private static final String DISTANCES = "distances";

  private static final double TOLERATED_ERROR = 1e-13;
  private static final double METERS_PER_DEGREE = 111_000;
  private static final int STEPS = 1_000_000;

  @Override
  public int weight() {
    return 2;
  }

  @Override
  public List<Command> generate(Dice dice) {
    var region =
        new Region(
            dice,
            dice.key(),
            dice.between(-180, 180),
            dice.between(-85, 85),
            Math.pow(10, dice.between(-1, 2)));
    var commands = new ArrayList<Command>();
    commands.add(Command.of("GEOPOS", "nowhere", region.member()));
    commands.add(Command.of("DEL", region.key));
    commands.add(
        dice.oneIn(12)
            ? Command.of("SETNX", dice.oneOf(region.key, "nowhere"), "text")
            : Command.of(
                "GEOADD", region.key, dice.several(1, dice.oneIn(4) ? 300 : 30, region::place)));
    for (int left = dice.between(1, 8); left > 0; left--) {
      List<String> words = region.command().words();
      commands.add(
          new Command(dice.oneIn(12) ? words.subList(0, dice.between(1, words.size())) : words));
    }
    commands.add(Command.of("ZRANGE", DISTANCES, 0, -1, "WITHSCORES"));
    commands.add(Command.of("DEL", DISTANCES));
    return commands;
  }

  @Override
  public boolean tolerates(Command command, Resp expected, Resp actual) {
    return command.name().equals("ZRANGE")
        && command.words().contains(DISTANCES)
        && areClose(expected, actual);
  }

  private static boolean areClose(Resp expected, Resp actual) {
    if (expected.type() == '*' || expected.type() != actual.type()) {
      return expected.header().equals(actual.header())
          && expected.type() == actual.type()
          && IntStream.range(0, expected.elements().size())
              .allMatch(i -> areClose(expected.get(i), actual.get(i)));
    }
    try {
      return expected.equals(actual)
          || Math.abs(Double.parseDouble(actual.text()) / Double.parseDouble(expected.text()) - 1)
              < TOLERATED_ERROR;
    } catch (NumberFormatException notAScore) {
      return false;
    }
  }

  private record Region(Dice dice, String key, int longitude, int latitude, double degrees) {
    Command command() {
      return switch (dice.between(0, 11)) {
        case 0 ->
            Command.of(
                "GEOADD",
                key,
                dice.keywords(2, "NX", "XX", "CH", "CH", "GT"),
                dice.several(1, 3, () -> dice.oneIn(8) ? List.of(offTheMap(), member()) : place()));
        case 1 ->
            Command.of(dice.oneOf("GEOPOS", "GEOHASH"), key, dice.several(0, 5, this::member));
        case 2 -> Command.of("GEODIST", key, member(), member(), dice.several(0, 1, this::unit));
        case 3, 4 ->
            Command.of(
                dice.oneOf("GEORADIUS", "GEORADIUS", "GEORADIUS_RO"),
                key,
                center(),
                length(),
                unit(),
                options(),
                destination());
        case 5, 6 ->
            Command.of(
                dice.oneOf("GEORADIUSBYMEMBER", "GEORADIUSBYMEMBER", "GEORADIUSBYMEMBER_RO"),
                key,
                member(),
                length(),
                unit(),
                options(),
                destination());
        case 7 -> Command.of("GEOSEARCHSTORE", dice.key(), key, area(), options());
        case 8 ->
            Command.of(
                "GEOSEARCHSTORE", DISTANCES, key, area(), dice.keyword("STOREDIST"), options());
        default -> Command.of("GEOSEARCH", key, options(), area(), options());
      };
    }

    List<?> place() {
      return dice.oneIn(100) ? List.of(180, 85.05112878, "corner") : List.of(point(), member());
    }

    String member() {
      return dice.oneIn(20) ? "corner" : "p" + dice.between(0, dice.oneIn(2) ? 5 : 400);
    }

    private List<?> point() {
      // Past the map's edge, a longitude wraps around and a latitude turns back.
      double north = latitude + scatter();
      return List.of(
          Math.IEEEremainder(longitude + scatter(), 360),
          Math.abs(north) > 85 ? Math.copySign(170, north) - north : north);
    }

    private double scatter() {
      return degrees * dice.between(-STEPS, STEPS) / STEPS;
    }

    private List<?> center() {
      return switch (dice.between(0, 19)) {
        case 0 -> offTheMap();
        case 1 -> List.of(dice.oneOf("180", "-180"), latitude);
        default -> point();
      };
    }

    private List<?> offTheMap() {
      return List.of(
          dice.oneOf("180.0000005", "-inf", "x", "1e30", "-0.0000001"),
          dice.oneOf("85.06", "-90", "nan"));
    }

    private Object length() {
      return dice.oneIn(15)
          ? dice.oneOf("0", "-1", "x", "inf", "1e-9")
          : Math.abs(scatter()) * METERS_PER_DEGREE / dice.from(List.of(1, 300, 1000));
    }

    private String unit() {
      return dice.oneIn(30) ? "yd" : dice.keyword("M", "KM", "KM", "FT", "MI");
    }

    /// Mostly one center and one shape.
    private List<?> area() {
      int slack = dice.oneIn(10) ? 1 : 0;
      return List.of(
          dice.several(
              1 - slack,
              1 + slack,
              () ->
                  dice.oneIn(3)
                      ? List.of(dice.keyword("FROMMEMBER"), member())
                      : List.of(dice.keyword("FROMLONLAT"), center())),
          dice.several(
              1 - slack,
              1 + slack,
              () ->
                  dice.oneIn(2)
                      ? List.of(dice.keyword("BYRADIUS"), length(), unit())
                      : List.of(dice.keyword("BYBOX"), length(), length(), unit())));
    }

    private List<?> options() {
      return dice.several(
          0,
          2,
          () ->
              switch (dice.between(0, 19)) {
                case 0 -> List.of(dice.oneOf("ANY", "COUNT", "WITHSCORES"));
                case 1 -> List.of("COUNT", dice.integer());
                case 2, 3, 4, 5, 6 ->
                    List.of(dice.keyword("COUNT"), dice.between(1, 9), dice.keywords(1, "ANY"));
                default ->
                    List.of(
                        dice.keyword("ASC", "DESC", "ASC", "WITHDIST", "WITHHASH", "WITHCOORD"));
              });
    }

    private List<?> destination() {
      return dice.several(
          0,
          dice.oneIn(2) ? 0 : 2,
          () ->
              dice.oneIn(2)
                  ? List.of(dice.keyword("STORE"), dice.key())
                  : List.of(dice.keyword("STOREDIST"), DISTANCES));
    }
  }
}
