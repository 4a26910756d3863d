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
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// The JSON Schema that a format's `json_schema` option sets on a field. Thread-safe. The libraries
/// are not loaded until there is one.
///
/// It runs under a space's lock, so its work is bounded: it loads nothing but the standard's own
/// schemas, which are in the library, patterns run in linear time, and steps are counted.
final class FieldSchema {
  private static final int MAX_STEPS = 1_000_000;
  private static final int MAX_DEPTH = 256;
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

  private static boolean isStandard(String address) {
    return address.matches("https?://json-schema\\.org/draft[-/\\w]*#?");
  }

  private static RegularExpression pattern(String text) {
    Pattern pattern = Pattern.compile(text);
    return value -> pattern.matcher(value).find();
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
