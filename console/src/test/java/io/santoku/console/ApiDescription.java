package io.santoku.console;

import io.santoku.console.api.Route;
import java.util.List;

/// What follows from the declarations of the routes.
final class ApiDescription {
  private ApiDescription() {}

  /// The module `santoku-api`, against which the pages' scripts are checked.
  static String typeScript() {
    var shapes = new Shapes();
    var gets = new StringBuilder();
    var posts = new StringBuilder();
    for (Route<?, ?> route : Routes.ALL) {
      String response = shapes.nameOf(route.responseType());
      if (route.method().equals("GET")) {
        gets.append("  \"%s\": %s;\n".formatted(route.path(), response));
      } else {
        posts.append(
            "  \"%s\": { request: %s; response: %s };\n"
                .formatted(route.path(), shapes.nameOf(route.requestType()), response));
      }
    }
    return "export type Gets = {\n%s};\nexport type Posts = {\n%s};\nexport %s\nexport %s\n"
        .formatted(gets, posts, Shapes.BYTES, String.join("\nexport ", shapes.takeDeclarations()));
  }

  /// The manual's list of routes.
  static String markdown() {
    var shapes = new Shapes();
    var page = new StringBuilder();
    for (Routes.Family family : Routes.FAMILIES) {
      page.append(
          "\n## "
              + family.title()
              + "\n\n| Route | Body | Response | What it does |\n|---|---|---|---|\n");
      for (Route<?, ?> route : family.routes()) {
        String body =
            route.method().equals("GET") ? "" : "`" + shapes.nameOf(route.requestType()) + "`";
        page.append(
            "| `%s %s` | %s | `%s` | %s |\n"
                .formatted(
                    route.method(),
                    route.path(),
                    body,
                    shapes.nameOf(route.responseType()),
                    route.summary().replace("|", "\\|")));
      }
      List<String> declarations = shapes.takeDeclarations();
      if (!declarations.isEmpty()) {
        page.append("\n```ts\n" + String.join("\n", declarations) + "\n```\n");
      }
    }
    return page.toString();
  }
}
