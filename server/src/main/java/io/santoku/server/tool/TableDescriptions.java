package io.santoku.server.tool;

import static java.util.stream.Collectors.joining;

import io.santoku.engine.tuple.Messages;
import io.santoku.redis.client.Answer;
import io.santoku.redis.client.Answer.Refusal;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Prints what the system views say of the tables that a user may see. Its methods return why they
/// could not, or null.
record TableDescriptions(ServerConnection server, PrintWriter out) {
  private static final String TABLES =
      """
      SELECT "name" AS "table" FROM "_vspace" WHERE "id" >= 512 ORDER BY 1\
      """;

  /// The name as it was given comes before the name in capitals.
  private static final String TABLE =
      """
      SELECT "id", "format" FROM "_vspace" WHERE "name" = ? OR "name" = UPPER(?)
      ORDER BY "name" DESC LIMIT 1\
      """;

  private static final String INDEXES =
      """
      SELECT "name", "opts", "parts" FROM "_vindex" WHERE "id" = ? ORDER BY "iid\"\
      """;

  @Nullable String list() throws IOException {
    Answer reply = server.exchange("SQL", TABLES);
    if (reply instanceof Refusal refusal) {
      return refusal.text();
    }
    ResultTable.print(rowsOf(reply), out);
    return null;
  }

  @Nullable String describe(String given) throws IOException {
    String name = given.replace("\"", "");
    Answer found = server.exchange("SQL", TABLE, name, name);
    if (found instanceof Refusal refusal) {
      return refusal.text();
    } else if (rowsOf(found).size() == 1) {
      return "there is no table " + given;
    }
    List<Answer> table = rowsOf(found).getLast();
    Answer indexes = server.exchange("SQL", INDEXES, table.getFirst().text());
    if (indexes instanceof Refusal refusal) {
      return refusal.text();
    }
    List<?> fields = (List<?>) decode(table.getLast());
    printColumns(fields);
    out.println();
    printIndexes(rowsOf(indexes), fields);
    return null;
  }

  private void printColumns(List<?> fields) {
    var rows = new ArrayList<List<?>>(List.of(List.of("column", "type", "nullable")));
    for (Object each : fields) {
      var field = (Map<?, ?>) each;
      rows.add(Arrays.asList(field.get("name"), field.get("type"), isTrue(field, "is_nullable")));
    }
    ResultTable.print(rows, out);
  }

  private void printIndexes(List<List<Answer>> indexes, List<?> fields) {
    var rows = new ArrayList<List<?>>(List.of(List.of("index", "columns", "unique")));
    for (List<Answer> index : indexes.subList(1, indexes.size())) {
      String columns =
          ((List<?>) decode(index.get(2)))
              .stream().map(part -> columnOf(part, fields)).collect(joining(", "));
      boolean isUnique = !Boolean.FALSE.equals(((Map<?, ?>) decode(index.get(1))).get("unique"));
      rows.add(Arrays.asList(index.get(0), columns, new Answer.Truth(isUnique)));
    }
    ResultTable.print(rows, out);
  }

  /// A part is a map, or a list that starts with its field's number.
  private static String columnOf(Object part, List<?> fields) {
    Object field = part instanceof Map<?, ?> map ? map.get("field") : ((List<?>) part).getFirst();
    int number = field instanceof Long given ? given.intValue() : 0;
    return number < fields.size()
        ? String.valueOf(((Map<?, ?>) fields.get(number)).get("name"))
        : "field " + (number + 1);
  }

  private static Answer isTrue(Map<?, ?> options, String name) {
    return new Answer.Truth(Boolean.TRUE.equals(options.get(name)));
  }

  private static Object decode(Answer packed) {
    return Objects.requireNonNull(Messages.decode(packed.bytes()));
  }

  private static List<List<Answer>> rowsOf(Answer reply) {
    return reply.items().stream().map(Answer::items).toList();
  }
}
