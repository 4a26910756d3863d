package io.santoku.engine.space;

import com.google.re2j.Pattern;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.ValidationLimitExceededException;
import com.networknt.schema.regex.RegularExpression;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import java.util.ArrayDeque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// The JSON Schema that a format's `json_schema` option sets on a field. Thread-safe. The libraries
/// are not loaded until there is one.
///
/// It runs under a space's lock, so its work is bounded: it loads nothing but the standard's own
/// schemas, which are in the library, patterns run in linear time, and steps are counted.
final class FieldSchema {
  /// Compiling recurses along references, at worst through every object.
  private static final int MAX_OBJECTS = 1000;

  private static final int MAX_STEPS = 1_000_000;
  private static final int MAX_DEPTH = 256;
  private static final int MAX_PATTERN_LENGTH = 2000;
  private static final int MAX_UNROLLED_LENGTH = 20_000;

  /// Of a pattern: a repetition with its highest count, an escape, a class, or a character.
  private static final String TOKEN =
      "(?s)\\{(?:\\d+,)?(\\d+),?\\}|\\\\.|\\[\\^?\\]?(?:\\\\.|[^\\]])*\\]|.";

  private static final int MAX_REASON_LENGTH = 400;

  private final int number;
  private final String name;
  private final JsonNode source;
  private final Schema schema;

  /// `given` is a map, or JSON text. `number` is the field's, from one.
  FieldSchema(int number, String name, Object given) {
    this.number = number;
    this.name = name;
    try {
      this.source =
          given instanceof String text
              ? JsonValues.parse(text)
              : JsonValues.read(new MessageReader(Messages.encode(given)));
      this.schema = compile(source);
    } catch (RuntimeException wrong) {
      throw ErrorCode.WRONG_SPACE_FORMAT.with(
          number, "json_schema of '" + name + "' is invalid: " + shortened(wrong.getMessage()));
    }
  }

  boolean isSameAs(@Nullable FieldSchema other) {
    return other != null && source.equals(other.source);
  }

  /// Throws unless the reader's next value, which stays unread, fits.
  void check(MessageReader field) {
    String reason;
    try {
      reason = fault(schema, JsonValues.read(new MessageReader(field.bytes(), field.position())));
    } catch (RuntimeException unfit) {
      reason = unfit.getMessage();
      reason = reason == null ? unfit.toString() : reason;
    }
    if (reason != null) {
      throw new BoxException(
          ErrorCode.FIELD_TYPE.number(),
          "Tuple field %s (%s) does not match its JSON Schema: %s"
              .formatted(number, name, shortened(reason)));
    }
  }

  private static Schema compile(JsonNode source) {
    if (objectsIn(source) > MAX_OBJECTS) {
      throw new IllegalArgumentException("it has more than " + MAX_OBJECTS + " objects");
    }
    SpecificationVersion version =
        source.has("$schema")
            ? SpecificationVersion.fromSchemaNode(source)
                .orElseThrow(() -> new IllegalArgumentException("$schema names no known draft"))
            : SpecificationVersion.DRAFT_2020_12;
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .regularExpressionFactory(FieldSchema::pattern)
            .build();
    SchemaRegistry registry =
        SchemaRegistry.withDefaultDialect(
            version,
            builder ->
                builder
                    .schemaRegistryConfig(config)
                    .schemaLoader(loader ->
                        loader
                            .fetchRemoteResources(false)
                            .allow(address -> isStandard(address.toString()))));
    String fault = fault(registry.getSchema(SchemaLocation.of(version.getDialectId())), source);
    if (fault != null) {
      throw new IllegalArgumentException(fault);
    }
    Schema schema = registry.getSchema(source);
    schema.initializeValidators();
    return schema;
  }

  private static int objectsIn(JsonNode node) {
    return (node.isObject() ? 1 : 0) + node.valueStream().mapToInt(FieldSchema::objectsIn).sum();
  }

  private static boolean isStandard(String address) {
    return address.matches("https?://json-schema\\.org/draft[-/\\w]*#?");
  }

  private static RegularExpression pattern(String text) {
    if (text.length() > MAX_PATTERN_LENGTH || unrolledLength(text) > MAX_UNROLLED_LENGTH) {
      throw new IllegalArgumentException("a pattern is too large");
    }
    Pattern pattern = Pattern.compile(text);
    return value -> pattern.matcher(value).find();
  }

  /// Roughly, with each counted repetition written out, as compiling it does.
  private static double unrolledLength(String pattern) {
    var outer = new ArrayDeque<Double>();
    double length = 0;
    double last = 1;
    for (var tokens = Pattern.compile(TOKEN).matcher(pattern); tokens.find(); ) {
      if (tokens.group(1) != null) {
        last *= Math.max(Double.parseDouble(tokens.group(1)), 1);
        length += last;
      } else if (tokens.group().equals("(")) {
        outer.push(length);
        length = 0;
      } else {
        boolean endsGroup = tokens.group().equals(")") && !outer.isEmpty();
        last = endsGroup ? length : 1;
        length += endsGroup ? outer.pop() : 1;
      }
    }
    return length;
  }

  private static @Nullable String fault(Schema schema, JsonNode value) {
    try {
      var errors =
          schema.validate(
              value,
              (ExecutionContext context) ->
                  context.executionConfig(config ->
                      config
                          .failFast(true)
                          .maxEvaluationSteps(MAX_STEPS)
                          .maxEvaluationDepth(MAX_DEPTH)));
      if (errors.isEmpty()) {
        return null;
      }
      String place = errors.getFirst().getInstanceLocation().toString();
      return (place.isEmpty() ? "" : place + ": ") + errors.getFirst().getMessage();
    } catch (ValidationLimitExceededException tooMuch) {
      return "checking it takes too many steps or goes too deep";
    }
  }

  private static String shortened(@Nullable String reason) {
    String line = String.valueOf(reason).lines().findFirst().orElse("");
    return line.length() <= MAX_REASON_LENGTH ? line : line.substring(0, MAX_REASON_LENGTH) + "...";
  }
}
