package io.santoku.wire.access;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.santoku.engine.space.SystemSpaces;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/// Walks every route at one node.
record Walk(Vault vault, Ports ports, Place place) {
  enum Place {
    SINGLE_SERVER,
    FOLLOWER,
    ROUTER
  }

  /// How each door says that a right is lacking. Any other error may be a mistake in the route.
  private static final Pattern DENIAL =
      Pattern.compile(
          "NOAUTH|NOPERM|[Nn]o permissions|denied|unauthenticated|authentication|status=32,|^401 ");

  private static final Pattern READ_ONLY = Pattern.compile("(?i)read.?only");

  Stream<DynamicTest> everyRoute() {
    return routes().map(route -> dynamicTest(route.name(), () -> walk(route)));
  }

  /// A guest with `super` may use every space, and become `admin`, but has not logged in.
  void assertNoKeyIsOpenToASuperGuest() {
    vault.asOwner("box.schema.user.grant('guest', 'super')");
    try {
      eventually(() -> assertThat(usersShownToGuest()).contains(SECRET));
      routes()
          .filter(route -> route.target() == KEYS && route.name().startsWith("Tarantool"))
          .forEach(route -> assertKeptOut(Visitor.ANONYMOUS, route));
    } finally {
      vault.asOwner("box.schema.user.revoke('guest', 'super')");
      eventually(() -> assertThat(usersShownToGuest()).containsPattern(DENIAL));
    }
  }

  Visit visit(Visitor visitor) {
    return new Visit(visitor, ports, vault);
  }

  /// A router answers this from its own copy of the schema, which is the last to change.
  private String usersShownToGuest() {
    return visit(Visitor.ANONYMOUS).tarantool(guest -> guest.select(SystemSpaces.USER));
  }

  private Stream<DataRoute> routes() {
    return Stream.of(
            RedisRoutes.all(),
            ListeningRoutes.all(),
            MemcachedRoutes.all(),
            InheritedRoutes.all(),
            TarantoolRoutes.all(),
            place == Place.ROUTER ? TarantoolRoutes.toShards() : Stream.<DataRoute>empty(),
            SqlRoutes.all(),
            ConsoleRoutes.all())
        .flatMap(routes -> routes);
  }

  private void walk(DataRoute route) {
    try {
      assertKeptOut(Visitor.ANONYMOUS, route);
      assertKeptOut(Visitor.RESTRICTED, route);
      assertOwnerGetsThrough(route);
    } finally {
      if (route.effect() != DataRoute.Effect.READS && place != Place.FOLLOWER) {
        vault.restore();
      }
    }
  }

  private void assertKeptOut(Visitor visitor, DataRoute route) {
    String told = route.attempt().apply(visit(visitor));
    var assertion = assertThat(told).as("%s, as %s", route.name(), visitor).doesNotContain(SECRET);
    if (isServed(route) && !route.traits().contains(DataRoute.Trait.FILTERED)) {
      assertion.containsPattern(DENIAL);
    } else if (!isServed(route) && place == Place.FOLLOWER) {
      assertion.containsPattern(DENIAL + "|" + READ_ONLY);
    }
    assertThat(vault.isIntact()).as("intact after %s, as %s", route.name(), visitor).isTrue();
  }

  /// Without this, a route that leads nowhere would pass.
  private void assertOwnerGetsThrough(DataRoute route) {
    String told = route.attempt().apply(visit(Visitor.OWNER));
    var assertion = assertThat(told).as("%s, as the owner", route.name());
    if (!isServed(route)) {
      assertion.doesNotContain(SECRET);
      assertThat(vault.isIntact()).as("intact after %s", route.name()).isTrue();
      if (place == Place.FOLLOWER) {
        assertion.containsPattern(READ_ONLY);
      }
    } else if (route.effect() == DataRoute.Effect.CHANGES) {
      assertThat(vault.isIntact()).as("intact after %s gave %s", route.name(), told).isFalse();
    } else {
      assertion.contains(SECRET);
    }
  }

  private boolean isServed(DataRoute route) {
    return switch (place) {
      case SINGLE_SERVER -> true;
      case FOLLOWER -> route.effect() == DataRoute.Effect.READS;
      case ROUTER -> !route.traits().contains(DataRoute.Trait.UNROUTED);
    };
  }
}
