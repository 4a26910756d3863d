package io.santoku.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.santoku.redis.client.Answer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;

/// Stored data, such as a key or a value. In JSON it is a string if it is UTF-8, and otherwise
/// `{"base64": "..."}`.
public final class Bytes {
  private static final String BASE64 = "base64";

  private final byte[] content;

  /// It keeps the array, which nobody may change.
  public Bytes(byte[] content) {
    this.content = content;
  }

  public static Bytes of(Answer answer) {
    return new Bytes(answer.bytes());
  }

  public byte[] content() {
    return content;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Bytes fromJson(Object json) {
    return switch (json) {
      case String text when UTF_8.newEncoder().canEncode(text) -> new Bytes(text.getBytes(UTF_8));
      case Map<?, ?> map when map.size() == 1 && map.get(BASE64) instanceof String encoded ->
          new Bytes(Base64.getDecoder().decode(encoded));
      default -> throw new IllegalArgumentException("neither Unicode text nor base64");
    };
  }

  @JsonValue
  Object toJson() {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
    } catch (CharacterCodingException _) {
      return Map.of(BASE64, Base64.getEncoder().encodeToString(content));
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes bytes && Arrays.equals(content, bytes.content);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(content);
  }
}
