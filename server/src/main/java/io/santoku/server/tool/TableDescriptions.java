package io.santoku.server.tool;

import io.santoku.redis.client.Answer;
import io.santoku.redis.client.SpaceDefinition;
import io.santoku.redis.client.SystemViews;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Prints what the system views say of the tables that a user may see.
record TableDescriptions(ServerConnection server, PrintWriter out) {
  /// A failure that leaves the connection usable.
  static final class RefusedException extends IOException {
    private RefusedException(String reason) {
      super(reason);
    }
  }

  void list() throws IOException {
    var rows = new ArrayList<List<?>>(List.of(List.of("table")));
    new SystemViews<IOException>(this::ask)
        .list()
        .forEach(table -> rows.add(List.of(table.name())));
    ResultTable.print(rows, out);
  }

  /// The name as it was given comes before the name in capitals.
  void describe(String given) throws IOException {
    var views = new SystemViews<IOException>(this::ask);
    String name = given.replace("\"", "");
    SpaceDefinition table = views.find(name);
    if (table == null) {
      table = views.find(name.toUpperCase(Locale.ROOT));
    }
    if (table == null) {
      throw new RefusedException("there is no table " + given);
    }
    printColumns(table);
    out.println();
    printIndexes(table);
  }

  private void printColumns(SpaceDefinition table) {
    var rows = new ArrayList<List<?>>(List.of(List.of("column", "type", "nullable")));
    for (var field : table.fields()) {
      rows.add(List.of(field.name(), field.type(), new Answer.Truth(field.isNullable())));
    }
    ResultTable.print(rows, out);
  }

  private void printIndexes(SpaceDefinition table) {
    var rows = new ArrayList<List<?>>(List.of(List.of("index", "columns", "unique")));
    for (var index : table.indexes()) {
      String columns = String.join(", ", index.parts());
      rows.add(List.of(index.name(), columns, new Answer.Truth(index.isUnique())));
    }
    ResultTable.print(rows, out);
  }

  private Answer ask(String... command) throws IOException {
    Answer reply = server.exchange(command);
    if (reply instanceof Answer.Refusal(String reason)) {
      throw new RefusedException(reason);
    }
    return reply;
  }
}
