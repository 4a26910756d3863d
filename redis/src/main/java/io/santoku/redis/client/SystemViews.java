package io.santoku.redis.client;

import io.santoku.engine.tuple.Messages;
import io.santoku.redis.client.SpaceDefinition.SpaceField;
import io.santoku.redis.client.SpaceDefinition.SpaceIndex;
import io.santoku.redis.client.SpaceDefinition.SpaceSummary;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Asks `_vspace` and `_vindex` about the spaces that a user may see.
public record SystemViews<E extends Exception>(Server<E> server) {
  public interface Server<E extends Exception> {
    /// An error reply is thrown.
    Answer ask(String... command) throws E;
  }

  private static final String SPACES =
      """
      SELECT "id", "name", "flags" FROM "_vspace" WHERE "id" >= 512 ORDER BY 2\
      """;

  private static final String SPACE =
      """
      SELECT "id", "name", "flags", "format" FROM "_vspace" WHERE "name" = ?\
      """;

  private static final String INDEXES =
      """
      SELECT "name", "type", "opts", "parts" FROM "_vindex" WHERE "id" = ? ORDER BY "iid\"\
      """;

  /// All but the system's own, in the order of their names.
  public List<SpaceSummary> list() throws E {
    return rowsOf("SQL", SPACES).stream().map(SystemViews::toSummary).toList();
  }

  public @Nullable SpaceDefinition find(String name) throws E {
    List<Answer> found = rowsOf("SQL", SPACE, name);
    if (found.isEmpty()) {
      return null;
    }
    Answer space = found.getFirst();
    List<SpaceField> fields =
        listIn(space.item(3)).stream().map(field -> toField((Map<?, ?>) field)).toList();
    List<Answer> indexes = rowsOf("SQL", INDEXES, space.item(0).text());
    return new SpaceDefinition(
        toSummary(space), fields, indexes.stream().map(index -> toIndex(index, fields)).toList());
  }

  private List<Answer> rowsOf(String... command) throws E {
    List<Answer> namesAndRows = server.ask(command).items();
    return namesAndRows.subList(1, namesAndRows.size());
  }

  private static SpaceSummary toSummary(Answer row) {
    Map<?, ?> options = mapIn(row.item(2));
    return new SpaceSummary(
        row.item(0).number(),
        row.item(1).text(),
        Boolean.TRUE.equals(options.get("temporary")),
        options.get("keys") instanceof Map<?, ?> keys ? String.valueOf(keys.get("prefix")) : null,
        options.get("sql") instanceof String sql ? sql : null);
  }

  private static SpaceField toField(Map<?, ?> field) {
    return new SpaceField(
        String.valueOf(field.get("name")),
        Objects.toString(field.get("type"), "any"),
        Boolean.TRUE.equals(field.get("is_nullable")));
  }

  private static SpaceIndex toIndex(Answer row, List<SpaceField> fields) {
    Map<?, ?> options = mapIn(row.item(2));
    // The parts of a functional index are those of its function's keys.
    List<SpaceField> named = options.containsKey("func") ? List.of() : fields;
    return new SpaceIndex(
        row.item(0).text(),
        row.item(1).text().toUpperCase(Locale.ROOT),
        !Boolean.FALSE.equals(options.get("unique")),
        listIn(row.item(3)).stream().map(part -> nameOf(part, named)).toList());
  }

  /// A part is a map, or a list that starts with its field's number.
  private static String nameOf(Object part, List<SpaceField> fields) {
    Object field = part instanceof Map<?, ?> map ? map.get("field") : ((List<?>) part).getFirst();
    int number = field instanceof Long given ? given.intValue() : 0;
    String name = number < fields.size() ? fields.get(number).name() : "field " + (number + 1);
    if (part instanceof Map<?, ?> map && map.get("path") instanceof String path) {
      return name + (path.startsWith(".") || path.startsWith("[") ? "" : ".") + path;
    }
    return name;
  }

  private static List<?> listIn(Answer packed) {
    return (List<?>) Objects.requireNonNull(Messages.decode(packed.bytes()));
  }

  private static Map<?, ?> mapIn(Answer packed) {
    return (Map<?, ?>) Objects.requireNonNull(Messages.decode(packed.bytes()));
  }
}
