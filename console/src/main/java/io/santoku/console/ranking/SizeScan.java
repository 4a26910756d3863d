package io.santoku.console.ranking;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Replies;
import io.santoku.console.keys.KeyType;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Weighs a database's keys, some at a time. The caller adds the steps up, so the server keeps
/// nothing between them. No key counts as used, so the order of eviction stays as it was.
final class SizeScan {
  record SizeQuery(@Nullable Integer database, String cursor, int count, @Nullable Bytes match) {}

  /// The length is a string's bytes, or a collection's items.
  record WeighedKey(Bytes key, String type, long bytes, @Nullable Long length) {}

  record TypeTotal(String type, long keys, long bytes) {}

  record SizeStep(
      String cursor,
      @Nullable Long databaseKeys,
      List<WeighedKey> biggest,
      List<TypeTotal> totals) {}

  private static final int MAX_COUNT = 10_000;
  private static final int MAX_BIGGEST = 25;

  private SizeScan() {}

  static SizeStep step(Call call, SizeQuery query) {
    if (query.count() < 1 || query.count() > MAX_COUNT) {
      throw ApiError.badRequest("The count must be from 1 to " + MAX_COUNT);
    }
    Commands data = call.data(query.database());
    Object match = query.match() == null ? "*" : query.match();
    Answer found = data.run("SCAN", query.cursor(), "MATCH", match, "COUNT", query.count());
    List<WeighedKey> keys = weigh(data, found.item(1).items());
    List<WeighedKey> biggest =
        keys.stream()
            .sorted(comparingLong(WeighedKey::bytes).reversed())
            .limit(MAX_BIGGEST)
            .toList();
    return new SizeStep(
        found.item(0).text(),
        query.cursor().equals("0") ? Replies.amount(data.attempt("DBSIZE")) : null,
        withLengths(data, biggest),
        totalsOf(keys));
  }

  /// It leaves out those that have gone meanwhile.
  private static List<WeighedKey> weigh(Commands data, List<Answer> names) {
    var questions = new ArrayList<List<?>>();
    for (Answer name : names) {
      questions.add(List.of("MEMORY", "USAGE", name.bytes()));
      questions.add(List.of("TYPE", name.bytes()));
    }
    List<Answer> answers = data.runAll(questions);
    var keys = new ArrayList<WeighedKey>();
    for (int i = 0; i < names.size(); i++) {
      Answer bytes = answers.get(2 * i);
      String type = answers.get(2 * i + 1).text();
      if (!bytes.isNil() && !type.equals("none")) {
        keys.add(new WeighedKey(Bytes.of(names.get(i)), type, bytes.number(), null));
      }
    }
    return keys;
  }

  private static List<WeighedKey> withLengths(Commands data, List<WeighedKey> keys) {
    // Asking for a collection's length would otherwise be a use of it.
    if (data.attempt("CLIENT", "NO-TOUCH", "ON") instanceof Answer.Refusal) {
      return keys;
    }
    List<Answer> lengths = data.tryAll(keys.stream().map(SizeScan::askLength).toList());
    return IntStream.range(0, keys.size())
        .mapToObj(i -> {
          WeighedKey key = keys.get(i);
          return new WeighedKey(key.key(), key.type(), key.bytes(), Replies.amount(lengths.get(i)));
        })
        .toList();
  }

  private static List<Object> askLength(WeighedKey key) {
    return List.of(KeyType.named(key.type()).lengthCommand, key.key());
  }

  private static List<TypeTotal> totalsOf(List<WeighedKey> keys) {
    var totals = new ArrayList<TypeTotal>();
    keys.stream()
        .collect(groupingBy(WeighedKey::type, summarizingLong(WeighedKey::bytes)))
        .forEach(
            (type, sizes) -> totals.add(new TypeTotal(type, sizes.getCount(), sizes.getSum())));
    return totals;
  }
}
