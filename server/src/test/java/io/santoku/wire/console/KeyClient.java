package io.santoku.wire.console;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Calls the routes for keys. Further arguments are names and values, as for [ApiClient#post].
record KeyClient(ApiClient api) {
  ApiClient.Reply post(String route, Object... body) {
    return api.post("/api/keys/" + route, body);
  }

  ApiClient.Reply find(Object... query) {
    return post("find", query);
  }

  List<String> findAll(Object... query) {
    return allPages(cursor -> find(and(query, "cursor", cursor)).ok(), "keys").stream()
        .map(found -> found.path("key").asString())
        .toList();
  }

  JsonNode read(Object key, Object... more) {
    return post("read", and(more, "key", key)).ok().path("value");
  }

  ApiClient.Reply create(Object key, Object item, Object... more) {
    return post("create", and(more, "key", key, "item", item));
  }

  ApiClient.Reply add(Object key, Object item) {
    return edit(key, "add", "item", item);
  }

  ApiClient.Reply edit(Object key, String type, Object... namesAndValues) {
    var edit = new HashMap<Object, Object>(Map.of("type", type));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      edit.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return post("edit", "key", key, "edit", edit);
  }

  static List<JsonNode> allPages(Function<String, JsonNode> pageAt, String items) {
    var all = new ArrayList<JsonNode>();
    String cursor = null;
    do {
      JsonNode page = pageAt.apply(cursor);
      page.path(items).forEach(all::add);
      cursor = page.path("next").stringValue(null);
    } while (cursor != null);
    return all;
  }

  private static Object[] and(Object[] some, Object... others) {
    return Stream.of(some, others).flatMap(Stream::of).toArray();
  }
}
