package io.santoku.console.keys;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What is added to a key, or what a new key starts with.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface NewItem {
  /// The command that makes a key of it.
  List<?> command(Bytes key);

  /// It adds to a key that exists, and overwrites nothing.
  void addTo(Commands commands, Bytes key);

  @JsonTypeName("string")
  record NewString(Bytes value) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return List.of("SET", key, value);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      throw ApiError.badRequest("A string has no items");
    }
  }

  @JsonTypeName("hash")
  record NewField(Bytes field, Bytes value) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return List.of("HSET", key, field, value);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      addIfAbsent(this, commands, key, KeyType.HASH, "HEXISTS", field);
    }
  }

  @JsonTypeName("list")
  record NewListItem(Bytes value, @Nullable Boolean atHead) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return List.of("RPUSH", key, value);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      String push = Objects.requireNonNullElse(atHead, false) ? "LPUSHX" : "RPUSHX";
      if (commands.run(push, key, value).number() == 0) {
        throw KeyType.noSuchKey();
      }
    }
  }

  @JsonTypeName("set")
  record NewSetMember(Bytes member) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return List.of("SADD", key, member);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      addIfAbsent(this, commands, key, KeyType.SET, "SISMEMBER", member);
    }
  }

  @JsonTypeName("zset")
  record NewScoredMember(Bytes member, String score) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return List.of("ZADD", key, score, member);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      addIfAbsent(this, commands, key, KeyType.ZSET, "ZRANK", member);
    }
  }

  /// Without an ID, it gets the next.
  @JsonTypeName("stream")
  record NewStreamEntry(@Nullable String id, List<NewStreamField> fields) implements NewItem {
    @Override
    public List<?> command(Bytes key) {
      return withEntry("XADD", key);
    }

    @Override
    public void addTo(Commands commands, Bytes key) {
      if (commands.run(withEntry("XADD", key, "NOMKSTREAM").toArray()).isNil()) {
        throw KeyType.noSuchKey();
      }
    }

    private List<?> withEntry(Object... start) {
      // Any other word could be taken for an option, such as one that trims the stream.
      if (id != null && !id.matches("\\*|[0-9]+(-([0-9]+|\\*))?")) {
        throw ApiError.badRequest("An ID is like 1700000000000-0, or * for the next");
      } else if (fields.isEmpty()) {
        throw ApiError.badRequest("An entry needs a field");
      }
      var words = new ArrayList<>(List.of(start));
      words.add(Objects.requireNonNullElse(id, "*"));
      fields.forEach(each -> words.addAll(List.of(each.field(), each.value())));
      return words;
    }
  }

  record NewStreamField(Bytes field, Bytes value) {}

  /// The key must still be there, or it would come back without its TTL.
  private static void addIfAbsent(
      NewItem item, Commands commands, Bytes key, KeyType type, String lookUp, Bytes name) {
    Runnable check =
        () -> {
          type.require(commands, key);
          Answer found = commands.run(lookUp, key, name);
          if (type == KeyType.ZSET ? !found.isNil() : found.number() == 1) {
            throw ApiError.conflict("The key has that already");
          }
        };
    Transaction.run(commands, key, check, List.of(item.command(key)));
  }
}
