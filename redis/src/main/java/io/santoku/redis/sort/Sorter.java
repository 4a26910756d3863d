package io.santoku.redis.sort;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Entry;
import io.santoku.engine.ListValue;
import io.santoku.engine.OrderedValue;
import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Doubles;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Runs `SORT`: makes [Rows] of a collection, sorts them as far as `LIMIT` needs, and gives what
/// `GET` asks for of each. An event loop reuses one.
final class Sorter implements AutoCloseable {
  /// Elements times patterns: without these bounds, a short request could hold its locks for days.
  private static final long MAX_RESULTS = 1L << 26;

  private static final long MAX_RESULT_BYTES = 2L << 30;

  private final Call call;
  private final ListValue list;
  private final SetValue set;
  private final SortedSetValue sortedSet;
  private final ListValue stored;
  private final PatternReader patterns;
  private final Rows rows;
  private final Slice nothing = new Slice();

  Sorter(Call call) {
    this.call = call;
    this.list = new ListValue(call.transaction());
    this.set = new SetValue(call.transaction());
    this.sortedSet = new SortedSetValue(call.transaction());
    this.stored = new ListValue(call.transaction());
    this.patterns = new PatternReader(call);
    this.rows = new Rows(call.server().network().allocator());
  }

  void run(Request arguments, SortOptions options, Reply reply) {
    CollectionValue source = open(call.read(1));
    long taken = options.taken(source.size());
    long resultCount = taken * Math.max(options.resultPatterns.length, 1);
    if (resultCount > MAX_RESULTS) {
      throw new ErrorReply("ERR SORT cannot give more than " + MAX_RESULTS + " results");
    }
    try {
      int first = arrange(source, arguments, options);
      int end = first + (int) taken;
      if (options.stores()) {
        store(first, end, arguments, options);
        reply.integer(resultCount);
      } else {
        reply.array(resultCount);
        forEachResult(first, end, arguments, options, result -> replyWith(result, reply));
      }
    } finally {
      rows.clear();
      patterns.trim();
    }
  }

  @Override
  public void close() {
    rows.close();
    patterns.close();
  }

  private CollectionValue open(Entry entry) {
    if (entry.holds(ValueType.SET)) {
      return set.open(entry);
    }
    return entry.holds(ValueType.SORTED_SET) ? sortedSet.open(entry) : list.open(entry);
  }

  /// Fills the rows, and returns where among them those that `LIMIT` takes begin.
  private int arrange(CollectionValue source, Request arguments, SortOptions options) {
    long skipped = options.skipped(source.size());
    long taken = options.taken(source.size());
    if (!options.keepsOrder) {
      for (boolean more = source.first(); more; more = source.next()) {
        addWeighed(source.name(), arguments, options);
      }
    } else if (source instanceof OrderedValue ordered) {
      addInOrder(ordered, skipped, taken, options.descending);
      return 0;
    } else if (options.stores() || call.dynamic().isInScript()) {
      // A set has no order to keep, and what is stored or given to a script must not depend on
      // chance.
      for (boolean more = source.first(); more; more = source.next()) {
        rows.addByOwnText(source.name(), source.name().length());
      }
    } else {
      addAsFound(source, skipped, taken);
      return 0;
    }
    rows.sort((int) skipped, (int) (skipped + taken), options.descending);
    return (int) skipped;
  }

  private void addWeighed(Slice element, Request arguments, SortOptions options) {
    boolean isOwnWeight = options.weightPattern == SortOptions.ABSENT;
    Slice weight =
        isOwnWeight ? element : patterns.read(arguments.slice(options.weightPattern), element);
    if (!options.alphabetic) {
      rows.addByScore(element, weight == null ? 0 : scoreOf(weight));
    } else if (weight == null) {
      rows.addWithoutText(element);
    } else {
      // Redis compares whole texts only for a result that it stores.
      int length = options.stores() ? weight.length() : CStrings.length(weight);
      if (isOwnWeight) {
        rows.addByOwnText(element, length);
      } else {
        rows.addByText(element, weight, length);
      }
    }
  }

  private void addInOrder(OrderedValue source, long skipped, long taken, boolean descending) {
    if (taken > 0) {
      source.seek(descending ? source.size() - 1 - skipped : skipped);
    }
    for (long left = taken; left > 0; left--) {
      rows.addWithoutText(source.name());
      var _ = descending ? source.previous() : source.next();
    }
  }

  private void addAsFound(CollectionValue source, long skipped, long taken) {
    source.first();
    for (long index = 0; index < skipped + taken; index++) {
      if (index >= skipped) {
        rows.addWithoutText(source.name());
      }
      source.next();
    }
  }

  private void store(int first, int end, Request arguments, SortOptions options) {
    try (ListValue draft = stored.draft()) {
      forEachResult(
          first,
          end,
          arguments,
          options,
          result -> draft.insert(draft.size(), result == null ? nothing : result, Cause.NONE));
      draft.storeAs(call.write(options.destination), NO_DEADLINE, Cause.SORTSTORE);
    }
  }

  private void forEachResult(
      int first, int end, Request arguments, SortOptions options, Consumer<@Nullable Slice> sink) {
    long bytes = 0;
    for (int row = first; row < end; row++) {
      Slice element = rows.element(row);
      if (options.resultPatterns.length == 0) {
        sink.accept(element);
      }
      for (int pattern : options.resultPatterns) {
        Slice result = patterns.read(arguments.slice(pattern), element);
        bytes += result == null ? 0 : result.length();
        if (bytes > MAX_RESULT_BYTES) {
          throw new MemoryExhaustedException(
              "SORT cannot get more than " + MAX_RESULT_BYTES + " bytes");
        }
        if (options.stores()) {
          call.transaction().checkGrowth(call.client().database, bytes);
        }
        sink.accept(result);
      }
    }
  }

  private static void replyWith(@Nullable Slice result, Reply reply) {
    if (result == null) {
      reply.nil();
    } else {
      reply.bulk(result);
    }
  }

  private static double scoreOf(Slice weight) {
    double score = Doubles.parse(weight.address(), weight.length());
    if (Double.isNaN(score)) {
      throw new ErrorReply("ERR One or more scores can't be converted into double");
    }
    return score;
  }
}
