package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The types of value, by the names that `TYPE` gives them.
public enum KeyType {
  STRING("STRLEN"),
  HASH("HLEN"),
  LIST("LLEN"),
  SET("SCARD"),
  ZSET("ZCARD"),
  STREAM("XLEN");

  public final String lengthCommand;

  KeyType(String lengthCommand) {
    this.lengthCommand = lengthCommand;
  }

  /// Of a reply to `TYPE`. Null if there is no such key.
  static @Nullable KeyType from(Answer reply) {
    return reply.text().equals("none") ? null : named(reply.text());
  }

  public static KeyType named(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  /// It refuses the request unless the key exists and is of this type.
  void require(Commands commands, Bytes key) {
    KeyType actual = from(commands.run("TYPE", key));
    if (actual == null) {
      throw noSuchKey();
    } else if (actual != this) {
      throw ApiError.conflict("The key holds a " + actual.word() + ", not a " + word());
    }
  }

  static ApiError noSuchKey() {
    return ApiError.notFound("There is no such key");
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
