package io.santoku.console.api;

import static java.util.stream.Collectors.joining;

import io.santoku.console.http.MemoryBudget;
import io.santoku.console.http.Response;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/// Turns records into JSON and back. A component is required unless it is [Nullable], and an enum's
/// constants are in lower case.
public final class Json {
  static final String TYPE = "application/json";

  private static final int MAX_DEPTH = 16;
  private static final int MAX_TOKENS = 100_000;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE, EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
          .build();

  private Json() {}

  static Response refusal(int status, ApiError.Body body) {
    return Response.of(status, TYPE, MAPPER.writeValueAsBytes(body));
  }

  static Response success(Object value, MemoryBudget.Share memory) {
    var output = new MeteredOutput(memory);
    MAPPER.writeValue(output, value);
    return Response.of(200, TYPE, output.toByteArray());
  }

  static <T> T read(byte[] body, Class<T> type) {
    try {
      T value = MAPPER.readValue(body.length == 0 ? new byte[] {'{', '}'} : body, type);
      requireAll(value, "the body");
      return value;
    } catch (UnrecognizedPropertyException unknown) {
      throw ApiError.badRequest("There is no field " + pathOf(unknown));
    } catch (DatabindException misfit) {
      throw ApiError.badRequest(
          misfit.getPath().isEmpty()
              ? "The body must be one JSON object"
              : "The field " + pathOf(misfit) + " is missing, or has a bad value");
    } catch (JacksonException malformed) {
      throw ApiError.badRequest("The body is not JSON: " + malformed.getOriginalMessage());
    }
  }

  private static String pathOf(JacksonException failure) {
    return failure.getPath().stream()
        .map(step -> step.getIndex() < 0 ? step.getPropertyName() : "" + step.getIndex())
        .collect(joining("."));
  }

  /// It goes no deeper than the parser did.
  private static void requireAll(@Nullable Object value, String name) {
    switch (value) {
      case null -> throw ApiError.badRequest("There is no value for " + name);
      case List<?> items -> items.forEach(item -> requireAll(item, "an item of " + name));
      case Record record -> {
        for (RecordComponent component : record.getClass().getRecordComponents()) {
          Object part = valueOf(component, record);
          if (part != null || !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            requireAll(part, component.getName());
          }
        }
      }
      default -> {}
    }
  }

  private static @Nullable Object valueOf(RecordComponent component, Record record) {
    try {
      var accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + component, e);
    }
  }
}
