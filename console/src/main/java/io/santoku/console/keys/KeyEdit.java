package io.santoku.console.keys;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import java.util.List;
import java.util.UUID;

/// A change to what a key holds. None touches a TTL, or brings back what has gone.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface KeyEdit {
  void apply(Commands commands, Bytes key);

  @JsonTypeName("add")
  record AddItem(NewItem item) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      item.addTo(commands, key);
    }
  }

  @JsonTypeName("set-string")
  record SetString(Bytes value, String digest) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      // One byte more than is ever shown, so no digest of a cut string matches.
      Answer current = commands.run("GETRANGE", key, 0, ValueReader.MAX_STRING_BYTES);
      Digest.require(digest, current, "The value has changed");
      if (commands.run("SET", key, value, "IFEQ", current.bytes(), "KEEPTTL").isNil()) {
        throw Digest.outdated("The value has changed");
      }
    }
  }

  @JsonTypeName("set-field")
  record SetField(Bytes field, Bytes value, String digest) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      Runnable check =
          () -> Digest.require(digest, commands.run("HGET", key, field), "The field has changed");
      // A field may expire after the check without the key counting as changed.
      List<?> write = List.of("HSETEX", key, "FXX", "KEEPTTL", "FIELDS", 1, field, value);
      requireFound(Transaction.run(commands, key, check, List.of(write)).getFirst(), "field");
    }
  }

  @JsonTypeName("delete-field")
  record DeleteField(Bytes field) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      requireFound(commands.run("HDEL", key, field), "field");
    }
  }

  @JsonTypeName("set-list-item")
  record SetListItem(long index, Bytes value, String digest) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      writeIfInPlace(commands, key, index, digest, List.of(List.of("LSET", key, index, value)));
    }
  }

  @JsonTypeName("delete-list-item")
  record DeleteListItem(long index, String digest) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      // A list removes only by value, so the item first gets one that no other has.
      UUID mark = UUID.randomUUID();
      List<List<?>> writes =
          List.of(List.of("LSET", key, index, mark), List.of("LREM", key, 1, mark));
      writeIfInPlace(commands, key, index, digest, writes);
    }
  }

  @JsonTypeName("delete-set-member")
  record DeleteSetMember(Bytes member) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      requireFound(commands.run("SREM", key, member), "member");
    }
  }

  @JsonTypeName("set-score")
  record SetScore(Bytes member, String score) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      boolean hasChanged = commands.run("ZADD", key, "XX", "CH", score, member).number() == 1;
      if (!hasChanged && commands.run("ZSCORE", key, member).isNil()) {
        throw ApiError.notFound("There is no such member");
      }
    }
  }

  @JsonTypeName("delete-scored-member")
  record DeleteScoredMember(Bytes member) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      requireFound(commands.run("ZREM", key, member), "member");
    }
  }

  @JsonTypeName("delete-entry")
  record DeleteStreamEntry(String id) implements KeyEdit {
    @Override
    public void apply(Commands commands, Bytes key) {
      requireFound(commands.run("XDEL", key, id), "entry");
    }
  }

  private static void writeIfInPlace(
      Commands commands, Bytes key, long index, String digest, List<List<?>> writes) {
    Runnable check =
        () ->
            Digest.require(
                digest, commands.run("LINDEX", key, index), "The item has moved or changed");
    Transaction.run(commands, key, check, writes);
  }

  private static void requireFound(Answer count, String what) {
    if (count.number() == 0) {
      throw ApiError.notFound("There is no such " + what);
    }
  }
}
