package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The exact texts here are Redis 8.8's.
class GeoTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @Test
  void placesPrintAsInRedis() {
    client.query(
        "GEOADD", "g", 13.361389, 38.115556, "west", 15.087269, 37.502669, "east", 0, 0, "zero");

    assertThat(client.query("ZSCORE", "g", "west").text()).isEqualTo("3479099956230698");
    assertThat(client.query("GEOHASH", "g", "west", "zero").texts())
        .containsExactly("sqc8b49rny0", "s0000000000");
    assertThat(client.query("GEOPOS", "g", "west").get(0).texts())
        .containsExactly("13.361389338970184", "38.1155563954963");
    assertThat(client.query("GEOPOS", "g", "zero").get(0).texts())
        .containsExactly("2.682209014892578e-6", "1.2673605809254695e-6");
    assertThat(client.query("GEODIST", "g", "west", "east").text()).isEqualTo("166274.1516");
    assertThat(client.query("GEODIST", "g", "west", "west", "km").text()).isEqualTo("0.0000");
    client.query("GEORADIUS", "g", 15, 37, 200, "km", "STOREDIST", "d");
    assertThat(client.query("ZRANGE", "d", 0, -1, "WITHSCORES").texts())
        .containsExactly("east", "56.4412578701582", "west", "190.44242984775784");
  }

  @Test
  void onePlaceOffTheMapRefusesThemAll() {
    assertThat(client.query("GEOADD", "g", 1, 1, "a", 181, -0.0000001, "b").text())
        .isEqualTo("ERR invalid longitude,latitude pair 181.000000,-0.000000");
    assertThat(client.query("EXISTS", "g").asLong()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"2, 48, 0.01", "179.9, -20, 1", "-60, 78, 5", "0, 0, 60"})
  void aSearchFindsWhatMeasuringEveryPlaceDoes(double longitude, double latitude, double degrees) {
    var random = new SplittableRandom(1);
    var meters = new HashMap<String, Double>();
    client.query("GEOADD", "g", longitude, latitude, "center");
    meters.put("center", 0.0);
    for (int i = 0; i < 500; i++) {
      double east = Math.IEEEremainder(longitude + random.nextDouble(-degrees, degrees), 360);
      client.query("GEOADD", "g", east, latitude + random.nextDouble(-degrees, degrees), "p" + i);
      meters.put("p" + i, Double.valueOf(client.query("GEODIST", "g", "center", "p" + i).text()));
    }
    double radius = degrees * 50_000;
    List<String> near =
        meters.keySet().stream()
            .filter(place -> meters.get(place) <= radius)
            .sorted(Comparator.comparing(meters::get))
            .toList();
    List<?> search = List.of("GEOSEARCH", "g", "FROMMEMBER", "center", "BYRADIUS", radius, "m");

    assertThat(client.query(search).texts()).containsExactlyInAnyOrderElementsOf(near);
    assertThat(client.query(search, "DESC").texts()).isEqualTo(near.reversed());
    assertThat(client.query(search, "COUNT", 7).texts()).isEqualTo(near.subList(0, 7));
    assertThat(client.query(search, "COUNT", 7, "ANY").texts()).hasSize(7).isSubsetOf(near);
  }

  @Test
  void aBoxTakesInItsCornersAndMayReplaceItsSource() {
    client.query("GEOADD", "g", 0.8, 0.4, "corner", 0, 0.5, "above", 1, 0, "beside");

    assertThat(
            client
                .query("GEOSEARCHSTORE", "g", "g", "FROMLONLAT", 0, 0, "BYBOX", 200, 100, "km")
                .asLong())
        .isOne();
    assertThat(client.query("ZRANGE", "g", 0, -1).texts()).containsExactly("corner");
  }
}
