package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Replies;
import io.santoku.console.keys.KeyValue.HashField;
import io.santoku.console.keys.KeyValue.HashPage;
import io.santoku.console.keys.KeyValue.ListItem;
import io.santoku.console.keys.KeyValue.ListPage;
import io.santoku.console.keys.KeyValue.RankedMember;
import io.santoku.console.keys.KeyValue.SetPage;
import io.santoku.console.keys.KeyValue.SortedSetPage;
import io.santoku.console.keys.KeyValue.StreamEntry;
import io.santoku.console.keys.KeyValue.StreamField;
import io.santoku.console.keys.KeyValue.StreamGroup;
import io.santoku.console.keys.KeyValue.StreamPage;
import io.santoku.console.keys.KeyValue.StringValue;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads one page of a key's value.
///
/// @param cursor null for the first page
/// @param pattern for the fields of a hash or the members of a set
record ValueReader(
    Commands commands, Bytes key, @Nullable String cursor, @Nullable Bytes pattern, int pageSize) {
  /// Even if JSON must escape each byte of it, a string of this length fits in a request.
  static final int MAX_STRING_BYTES = 256 << 10;

  private static final int MAX_FETCHED_FIELD_BYTES = 1 << 20;
  private static final int MAX_ENTRY_FIELDS = 50;
  private static final int MAX_GROUPS = 1000;

  KeyValue read(KeyType type, long length) {
    return switch (type) {
      case STRING -> string(length);
      case HASH -> hash();
      case LIST -> list(length);
      case SET -> set();
      case ZSET -> sortedSet(length);
      case STREAM -> stream();
    };
  }

  private StringValue string(long length) {
    Answer start = commands.run("GETRANGE", key, 0, MAX_STRING_BYTES);
    Excerpt value = Excerpt.of(start.bytes(), length, MAX_STRING_BYTES);
    return new StringValue(value, value.isCut() ? null : Digest.of(start));
  }

  /// The lengths come first, so that one huge value does not keep the other fields from view.
  private HashPage hash() {
    Sweep sweep = sweep("HSCAN", List.of("NOVALUES"));
    List<Bytes> names = sweep.names();
    List<Answer> lengths =
        commands.runAll(names.stream().map(name -> List.of("HSTRLEN", key, name)).toList());
    var questions = new ArrayList<List<?>>();
    for (int i = 0; i < names.size(); i++) {
      questions.add(List.of("HPTTL", key, "FIELDS", 1, names.get(i)));
      if (lengths.get(i).number() <= MAX_FETCHED_FIELD_BYTES) {
        questions.add(List.of("HGET", key, names.get(i)));
      }
    }
    Iterator<Answer> answers = commands.tryAll(questions).iterator();
    var fields = new ArrayList<HashField>();
    for (int i = 0; i < names.size(); i++) {
      Excerpt name = Excerpt.ofItem(names.get(i));
      Long ttlMillis =
          answers.next() instanceof Answer.Sequence ttls ? Replies.amount(ttls.item(0)) : null;
      long length = lengths.get(i).number();
      if (length > MAX_FETCHED_FIELD_BYTES) {
        fields.add(new HashField(name, Excerpt.unread(length), null, ttlMillis));
      } else if (Replies.accepted(answers.next()) instanceof Answer.Bulk value) {
        fields.add(new HashField(name, Excerpt.ofItem(value), Digest.of(value), ttlMillis));
      }
    }
    return new HashPage(fields, sweep.next());
  }

  private ListPage list(long length) {
    long first = firstIndex();
    var items = new ArrayList<ListItem>();
    for (Answer item : commands.run("LRANGE", key, first, first + pageSize - 1).items()) {
      items.add(new ListItem(first + items.size(), Excerpt.ofItem(item), Digest.of(item)));
    }
    return new ListPage(items, nextIndex(length));
  }

  private SetPage set() {
    Sweep sweep = sweep("SSCAN", List.of());
    return new SetPage(sweep.names().stream().map(Excerpt::ofItem).toList(), sweep.next());
  }

  private SortedSetPage sortedSet(long length) {
    long first = firstIndex();
    var members = new ArrayList<RankedMember>();
    Answer pairs = commands.run("ZRANGE", key, first, first + pageSize - 1, "WITHSCORES");
    for (Answer pair : pairs.items()) {
      long rank = first + members.size();
      members.add(new RankedMember(rank, Excerpt.ofItem(pair.item(0)), pair.item(1).text()));
    }
    return new SortedSetPage(members, nextIndex(length));
  }

  private StreamPage stream() {
    String newest = Objects.requireNonNullElse(cursor, "+");
    List<StreamEntry> entries =
        commands.run("XREVRANGE", key, newest, "-", "COUNT", pageSize).items().stream()
            .map(ValueReader::entry)
            .toList();
    List<StreamGroup> groups =
        commands.attempt("XINFO", "GROUPS", key) instanceof Answer.Sequence all
            ? all.items().stream().limit(MAX_GROUPS).map(ValueReader::group).toList()
            : null;
    String next = entries.size() == pageSize ? "(" + entries.getLast().id() : null;
    return new StreamPage(entries, groups, next);
  }

  private static StreamEntry entry(Answer entry) {
    List<Answer> words = entry.item(1).items();
    List<StreamField> fields =
        IntStream.range(0, Math.min(words.size() / 2, MAX_ENTRY_FIELDS))
            .mapToObj(i ->
                new StreamField(
                    Excerpt.ofItem(words.get(2 * i)), Excerpt.ofItem(words.get(2 * i + 1))))
            .toList();
    return new StreamEntry(entry.item(0).text(), fields, words.size() / 2);
  }

  private static StreamGroup group(Answer group) {
    return new StreamGroup(
        Excerpt.ofItem(group.field("name")),
        group.field("consumers").number(),
        group.field("pending").number(),
        group.field("last-delivered-id").text(),
        Replies.amount(group.field("lag")));
  }

  private Sweep sweep(String command, List<?> options) {
    Sweep.Scan scan = Sweep.Scan.matching(pattern, List.of(command, key), options);
    return Sweep.run(commands, scan, cursor, pageSize, _ -> true);
  }

  private long firstIndex() {
    if (cursor != null && !cursor.matches("[0-9]{1,15}")) {
      throw ApiError.badRequest("A position is a whole number, from 0");
    }
    return cursor == null ? 0 : Long.parseLong(cursor);
  }

  private @Nullable String nextIndex(long length) {
    long next = firstIndex() + pageSize;
    return next < length ? Long.toString(next) : null;
  }
}
