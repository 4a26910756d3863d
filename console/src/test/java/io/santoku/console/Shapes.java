package io.santoku.console;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.Bytes;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Describes the JSON of records in TypeScript's notation, and names each record, enum and sealed
/// interface that it meets.
final class Shapes {
  static final String BYTES = "type Bytes = string | { base64: string };";

  private static final int WIDTH = 100;
  private static final Set<Class<?>> NUMBERS =
      Set.of(int.class, long.class, double.class, Integer.class, Long.class, Double.class);

  private final Map<String, Class<?>> named = new LinkedHashMap<>();
  private int declaredCount;

  String nameOf(Class<?> type) {
    if (type == String.class) {
      return "string";
    } else if (type == boolean.class || type == Boolean.class) {
      return "boolean";
    } else if (NUMBERS.contains(type)) {
      return "number";
    } else if (type == Bytes.class) {
      return "Bytes";
    } else if (!type.isRecord() && !type.isEnum() && !type.isSealed()) {
      throw new IllegalArgumentException(type + " has no form in the API");
    }
    Class<?> namesake = named.putIfAbsent(type.getSimpleName(), type);
    if (namesake != null && namesake != type) {
      throw new IllegalArgumentException(type + " has the same name as " + namesake);
    }
    return type.getSimpleName();
  }

  /// Those of the types that have been named since the last call, and of all that they refer to.
  List<String> takeDeclarations() {
    var declarations = new ArrayList<String>();
    for (; declaredCount < named.size(); declaredCount++) {
      declarations.add(declare(List.copyOf(named.values()).get(declaredCount)));
    }
    return declarations;
  }

  private String declare(Class<?> type) {
    String start = "type " + type.getSimpleName() + " =";
    if (type.isRecord()) {
      List<String> fields = fieldsOf(type);
      String line = start + " { " + String.join("; ", fields) + " };";
      if (fields.isEmpty()) {
        return start + " Record<string, never>;";
      }
      return line.length() <= WIDTH
          ? line
          : start + " {\n  " + String.join(";\n  ", fields) + ";\n};";
    }
    List<String> choices =
        type.isEnum()
            ? Stream.of(type.getEnumConstants()).map(Shapes::constant).toList()
            : Stream.of(type.getPermittedSubclasses()).map(this::nameOf).toList();
    String line = start + " " + String.join(" | ", choices) + ";";
    return line.length() <= WIDTH ? line : start + "\n  | " + String.join("\n  | ", choices) + ";";
  }

  private List<String> fieldsOf(Class<?> record) {
    var fields = new ArrayList<String>();
    for (Class<?> union : record.getInterfaces()) {
      JsonTypeInfo tag = union.getAnnotation(JsonTypeInfo.class);
      if (tag != null) {
        fields.add(
            tag.property() + ": \"" + record.getAnnotation(JsonTypeName.class).value() + '"');
      }
    }
    for (RecordComponent component : record.getRecordComponents()) {
      AnnotatedType type = component.getAnnotatedType();
      fields.add(component.getName() + (isNullable(type) ? "?: " : ": ") + describe(type));
    }
    return fields;
  }

  private String describe(AnnotatedType type) {
    String present =
        type instanceof AnnotatedParameterizedType generic
            ? describeCollection(generic)
            : nameOf((Class<?>) type.getType());
    return isNullable(type) ? present + " | null" : present;
  }

  private String describeCollection(AnnotatedParameterizedType type) {
    String arguments =
        Stream.of(type.getAnnotatedActualTypeArguments())
            .map(this::describe)
            .collect(joining(", "));
    if (((ParameterizedType) type.getType()).getRawType() == Map.class) {
      return "Record<" + arguments + ">";
    }
    return arguments.contains(" | ") ? "(" + arguments + ")[]" : arguments + "[]";
  }

  private static boolean isNullable(AnnotatedType type) {
    return type.isAnnotationPresent(Nullable.class);
  }

  private static String constant(Object value) {
    return '"' + ((Enum<?>) value).name().toLowerCase(Locale.ROOT) + '"';
  }
}
