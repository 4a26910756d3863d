package io.santoku.console.keys;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One page of a key's value. A `digest` is what an edit must quote; `next` is the cursor of the
/// following page, and null on the last.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface KeyValue {
  /// A string that is cut has no digest, and so cannot be edited.
  @JsonTypeName("string")
  record StringValue(Excerpt value, @Nullable String digest) implements KeyValue {}

  @JsonTypeName("hash")
  record HashPage(List<HashField> fields, @Nullable String next) implements KeyValue {}

  @JsonTypeName("list")
  record ListPage(List<ListItem> items, @Nullable String next) implements KeyValue {}

  @JsonTypeName("set")
  record SetPage(List<Excerpt> members, @Nullable String next) implements KeyValue {}

  @JsonTypeName("zset")
  record SortedSetPage(List<RankedMember> members, @Nullable String next) implements KeyValue {}

  /// The groups are null if the user may not ask for them.
  @JsonTypeName("stream")
  record StreamPage(
      List<StreamEntry> entries, @Nullable List<StreamGroup> groups, @Nullable String next)
      implements KeyValue {}

  record HashField(
      Excerpt name, Excerpt value, @Nullable String digest, @Nullable Long ttlMillis) {}

  record ListItem(long index, Excerpt value, String digest) {}

  /// The score is a string, since JSON has no infinity.
  record RankedMember(long rank, Excerpt member, String score) {}

  /// It has only the first few of its fields.
  record StreamEntry(String id, List<StreamField> fields, int fieldCount) {}

  record StreamField(Excerpt name, Excerpt value) {}

  record StreamGroup(
      Excerpt name, long consumers, long pending, String lastDeliveredId, @Nullable Long lag) {}
}
