package io.santoku.wire.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Calls every route of the manual, which is generated from them, so a new one is covered too.
class EveryRouteTest {
  private record Route(String method, String path, String body) {
    ApiClient.Reply calledBy(ApiClient client) {
      return client.send(method, path, body);
    }
  }

  private static final Pattern ROW =
      Pattern.compile("^\\| `(GET|POST) (\\S+)` \\| (?:`(\\w+)`)?", Pattern.MULTILINE);
  private static final Pattern REQUIRED_FIELD = Pattern.compile("(\\w+): ([^;}]+)");
  private static final Set<String> ABOUT_THE_LOGIN = Set.of("/api/logout", "/api/caller");

  /// Each statement or line has an outcome of its own.
  private static final Set<String> RUNNING_SCRIPTS = Set.of("/api/sql", "/api/commands");

  @AutoClose private ConsoleUnderTest console;
  private String manual;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    manual = Files.readString(Path.of("../docs/http-api.md"));
    console = ConsoleUnderTest.start("dir " + home);
    console.redis().call("SET", "ping", "a key by the name that every request gives");
    console.redis().call("ACL", "SETUSER", "idle", "on", ">pw", "~*", "&*");
    console.redis().call("CONFIG", "SET", "requirepass", "secret");
  }

  @Test
  void nothingIsOpenToWhoeverHasNotLoggedInOrMayRunNoCommand() {
    assertThat(routes()).hasSizeGreaterThan(40);
    for (Route route : routes()) {
      assertThat(route.calledBy(console.api()).status()).as(route.path()).isEqualTo(401);
      if (!route.path().equals("/api/login")) {
        assertRefused(route, route.calledBy(console.api().as("idle", "pw")));
      }
    }
    assertThat(console.api().as("idle", "pw").get("/metrics").status()).isEqualTo(403);
  }

  private static void assertRefused(Route route, ApiClient.Reply reply) {
    if (ABOUT_THE_LOGIN.contains(route.path())) {
      reply.ok();
    } else if (RUNNING_SCRIPTS.contains(route.path())) {
      assertThat(reply.ok().toString()).as(route.path()).contains("NOPERM");
    } else {
      assertThat(reply.error()).as(route.path()).startsWith("403 NOPERM");
    }
  }

  private List<Route> routes() {
    return ROW.matcher(manual).results().map(this::routeIn).toList();
  }

  private Route routeIn(MatchResult row) {
    return new Route(row.group(1), row.group(2), row.group(3) == null ? "" : sample(row.group(3)));
  }

  /// The JSON of a value of a type in the manual's notation, with only what is required.
  private String sample(String type) {
    if (type.startsWith("{")) {
      return REQUIRED_FIELD
          .matcher(type)
          .results()
          .map(field -> '"' + field.group(1) + "\": " + sample(field.group(2).strip()))
          .collect(joining(", ", "{", "}"));
    } else if (type.contains("|")) {
      return sample(type.substring(type.lastIndexOf('|') + 1).strip());
    } else if (type.endsWith("[]")) {
      return "[" + sample(type.replace("[]", "")) + "]";
    }
    return switch (type) {
      case "Nothing" -> "{}";
      case "string", "Bytes" -> "\"ping\"";
      case "number" -> "1";
      case "boolean" -> "true";
      default -> type.startsWith("\"") ? type : sample(definitionOf(type));
    };
  }

  private String definitionOf(String name) {
    Matcher found = Pattern.compile("type " + name + " =\\s+(\\{[^}]*}|[^;]+);").matcher(manual);
    assertThat(found.find()).as("the manual defines " + name).isTrue();
    return found.group(1);
  }
}
