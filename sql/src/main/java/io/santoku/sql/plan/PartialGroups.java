package io.santoku.sql.plan;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Holding;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.function.Accumulator;
import io.santoku.sql.function.Summable;
import io.santoku.sql.value.Tuples;
import io.santoku.sql.value.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A [Grouping] whose rows are on many shards. For each group a shard sends only what may bear on
/// the result, as *witnesses*, and the home goes through those in the order of the scan.
///
///     | key of the group | rank | number of an aggregate | bare columns | values |
///
/// | Aggregate | Its witnesses, with its arguments as their values |
/// |---|---|
/// | `MIN`, `MAX` | The row that it picked |
/// | With `DISTINCT` | The first row with each value |
/// | `GROUP_CONCAT` | Every row |
/// | [Summable] | None. The group's last row, whose number is [#LAST], has all their summaries. |
final class PartialGroups {
  private static final int LAST = -1;
  private static final int BYTES_PER_AGGREGATE = 96;

  private final Grouping grouping;
  private final Aggregate[] aggregates;
  private final ScanOrder scan;
  private final int rankColumn;
  private final int numberColumn;
  private final int valuesColumn;

  PartialGroups(Grouping grouping, ScanOrder scan) {
    this.grouping = grouping;
    this.aggregates = grouping.aggregates;
    this.scan = scan;
    this.rankColumn = grouping.keyExpressions.length;
    this.numberColumn = rankColumn + scan.width();
    this.valuesColumn = numberColumn + 1 + grouping.bareColumns.length;
  }

  /// On a shard.
  void send(Frame frame, Join join, Consumer<@Nullable Object[]> sink) {
    long count = grouping.onlyCountsRows() ? join.count(frame) : -1;
    if (count >= 0) {
      var row = new @Nullable Object[valuesColumn + 1];
      row[numberColumn] = (long) LAST;
      row[valuesColumn] = Messages.encode(count);
      sink.accept(row);
      return;
    }
    JoinPlan plan = join.plan(frame);
    boolean stopsAtFirst = grouping.wantsOneRow() && plan.isOrdered();
    int tupleRegister = join.inputs.getFirst().stateRegister();
    var groups = new HashMap<Object, Tally>();
    try (var holding = new Holding(frame, grouping.position)) {
      plan.forEach(
          frame,
          () -> {
            var key = frame.evaluate(grouping.keyExpressions);
            Tally group =
                groups.computeIfAbsent(
                    grouping.keys.keyOf(key), _ -> new Tally(key, holding, sink));
            group.add(frame, (byte[]) Objects.requireNonNull(frame.registers[tupleRegister]));
            return !(stopsAtFirst && group.picks[0] != null);
          });
      groups.values().forEach(Tally::finish);
    }
  }

  /// At the home, as [Grouping#forEach].
  boolean merge(Frame frame, Rows witnesses, BooleanSupplier body) {
    List<SortKey> order = scan.after(grouping.keyOrder, rankColumn);
    try (var holding = new Holding(frame, grouping.position)) {
      var replay = new Replay(frame, holding, body);
      return new Sort(witnesses, order, valuesColumn + 1, grouping.position).forEach(frame, replay)
          && replay.finish();
    }
  }

  private boolean isSummed(int number, Accumulator accumulator) {
    return accumulator instanceof Summable && !aggregates[number].isDistinct();
  }

  /// A row, of which it is not yet known whether it will be sent.
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Candidate(byte[] tuple, @Nullable Object[] bare, @Nullable Object[] arguments) {
    long bytes() {
      return Values.footprint(tuple) + Holding.bytesOf(bare) + Holding.bytesOf(arguments);
    }
  }

  /// One group on a shard.
  private final class Tally {
    private final @Nullable Object[] key;
    private final Holding holding;
    private final Consumer<@Nullable Object[]> sink;
    private final Accumulator[] accumulators = new Accumulator[aggregates.length];
    private final @Nullable Candidate[] picks = new Candidate[aggregates.length];
    private final Set<List<Object>> seen = new HashSet<>();
    private @Nullable Candidate last;

    Tally(@Nullable Object[] key, Holding holding, Consumer<@Nullable Object[]> sink) {
      this.key = key;
      this.holding = holding;
      this.sink = sink;
      holding.addKeyed(key);
      holding.add(BYTES_PER_AGGREGATE * (1L + aggregates.length));
      Arrays.setAll(accumulators, i -> aggregates[i].function().start(aggregates[i].site()));
    }

    void add(Frame frame, byte[] tuple) {
      var bare = frame.save(grouping.bareColumns);
      for (int i = 0; i < aggregates.length; i++) {
        var arguments = frame.evaluate(grouping.arguments[i]);
        if (isSummed(i, accumulators[i])) {
          accumulators[i].add(arguments, frame.execution);
        } else if (aggregates[i].picksRow()) {
          if (accumulators[i].add(arguments, frame.execution)) {
            picks[i] = keep(new Candidate(tuple, bare, arguments), picks[i]);
          }
        } else if (arguments[0] != null && isNew(i, arguments)) {
          send(i, new Candidate(tuple, bare, arguments), Tuples.of(arguments, arguments.length));
        }
      }
      last = keep(new Candidate(tuple, bare, bare), last);
    }

    void finish() {
      var summaries = new MessageWriter();
      for (int i = 0; i < aggregates.length; i++) {
        Candidate pick = picks[i];
        if (pick != null) {
          send(i, pick, Tuples.of(pick.arguments, pick.arguments.length));
        } else if (isSummed(i, accumulators[i])) {
          ((Summable) accumulators[i]).writeSummary(summaries);
        }
      }
      send(LAST, Objects.requireNonNull(last), summaries.toByteArray());
    }

    private boolean isNew(int number, @Nullable Object[] arguments) {
      if (!aggregates[number].isDistinct()) {
        return true;
      }
      Collation collation = aggregates[number].arguments().getFirst().collation();
      boolean isNew = seen.add(List.of(number, Values.groupingKey(arguments[0], collation)));
      if (isNew) {
        holding.addKeyed(arguments);
      }
      return isNew;
    }

    private Candidate keep(Candidate candidate, @Nullable Candidate replaced) {
      holding.add(candidate.bytes());
      if (replaced != null) {
        holding.remove(replaced.bytes());
      }
      return candidate;
    }

    private void send(int number, Candidate witness, byte[] values) {
      var row = Arrays.copyOf(key, valuesColumn + 1);
      scan.rank(witness.tuple, row, rankColumn);
      row[numberColumn] = (long) number;
      System.arraycopy(witness.bare, 0, row, numberColumn + 1, witness.bare.length);
      row[valuesColumn] = values;
      sink.accept(row);
    }
  }

  /// Takes the witnesses group by group.
  private final class Replay implements Rows.Sink {
    private final Frame frame;
    private final Holding holding;
    private final BooleanSupplier body;
    private final Comparator<@Nullable Object[]> byKey;
    private final Accumulator[] accumulators = new Accumulator[aggregates.length];

    /// The witness that the group's bare columns come from, or null between groups.
    private @Nullable Object @Nullable [] shown;

    private boolean hasPickedRow;

    Replay(Frame frame, Holding holding, BooleanSupplier body) {
      this.frame = frame;
      this.holding = holding;
      this.body = body;
      this.byKey = SortKey.comparator(grouping.keyOrder, frame, grouping.position);
    }

    @Override
    public boolean accept(@Nullable Object[] witness) {
      if (shown != null && byKey.compare(shown, witness) != 0 && !finish()) {
        return false;
      } else if (shown == null) {
        start(witness);
      }
      int number = ((Long) Objects.requireNonNull(witness[numberColumn])).intValue();
      byte[] values = (byte[]) Objects.requireNonNull(witness[valuesColumn]);
      if (number == LAST) {
        addSummaries(new MessageReader(values));
        shown = hasPickedRow ? shown : witness;
      } else if (accumulators[number].add(
              Tuples.read(values, grouping.arguments[number].length), frame.execution)
          && number == grouping.picker) {
        shown = witness;
        hasPickedRow = true;
      }
      return true;
    }

    /// Gives the open group. Without `GROUP BY`, there is one even of no rows.
    boolean finish() {
      if (shown == null && rankColumn == 0) {
        start(new Object[valuesColumn]);
      }
      if (shown == null) {
        return true;
      }
      grouping.load(frame, Arrays.copyOfRange(shown, numberColumn + 1, valuesColumn), accumulators);
      shown = null;
      holding.close();
      return body.getAsBoolean();
    }

    private void start(@Nullable Object[] witness) {
      Arrays.setAll(accumulators, i -> aggregates[i].start(holding));
      shown = witness;
      hasPickedRow = false;
    }

    private void addSummaries(MessageReader summaries) {
      for (int i = 0; i < aggregates.length; i++) {
        if (isSummed(i, accumulators[i])) {
          ((Summable) accumulators[i]).addSummary(summaries);
        }
      }
    }
  }
}
