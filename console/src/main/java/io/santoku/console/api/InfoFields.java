package io.santoku.console.api;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Named figures, as `INFO` gives them.
public record InfoFields(Map<String, String> fields) {
  public static InfoFields read(Commands commands, String... sections) {
    var words = new ArrayList<>(List.of("INFO"));
    words.addAll(List.of(sections));
    return parse(commands.run(words.toArray()).text(), "\r\n", ":");
  }

  /// What is not a name and a value is left out.
  public static InfoFields parse(String text, String betweenFields, String afterName) {
    var fields = new LinkedHashMap<String, String>();
    for (String field : text.split(betweenFields, -1)) {
      String[] nameAndValue = field.split(afterName, 2);
      if (nameAndValue.length == 2) {
        fields.put(nameAndValue[0], nameAndValue[1]);
      }
    }
    return new InfoFields(fields);
  }

  /// Empty if there is no such field.
  public String text(String name) {
    return fields.getOrDefault(name, "");
  }

  /// Zero if there is no such field.
  public long number(String name) {
    return Long.parseLong(fields.getOrDefault(name, "0"));
  }

  /// Of a field such as `keys=1,expires=0`.
  public InfoFields parts(String name) {
    return parse(text(name), ",", "=");
  }
}
