package io.santoku.engine.space;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Draws from sequences. A row of `_sequence` defines one, and `_sequence_data` has its last value.
public final class Sequences {
  private record Sequence(
      int id, String name, long step, long min, long max, long start, boolean cycles) {}

  /// So many that a shard finds one of its own values, unless a sequence has none for it.
  private static final int MAX_TRIES_PER_SHARD = 256;

  private final Spaces spaces;
  private boolean isTakingBack;

  Sequences(Spaces spaces) {
    this.spaces = spaces;
  }

  public long next(int id) {
    return next(permitted(id));
  }

  public long current(int id) {
    Sequence sequence = permitted(id);
    shardOrNull();
    Long last = lastOf(sequence);
    if (last == null) {
      throw ErrorCode.SEQUENCE_NOT_STARTED.with(sequence.name);
    }
    return last;
  }

  public void set(int id, long value) {
    checkMaySet();
    store(permitted(id), value);
  }

  public void reset(int id) {
    checkMaySet();
    spaces.writer.erase(data(), Messages.tuple(permitted(id).id));
    spaces.catalog.undoneDraws.remove(id);
  }

  /// Runs an undo whose draws nobody has seen, so that they may be given out again.
  public void takingBack(Runnable undo) {
    isTakingBack = true;
    try {
      undo.run();
    } finally {
      isTakingBack = false;
    }
  }

  /// Puts the next value into a tuple whose field is nil, or else moves the sequence past the one
  /// given.
  byte[] fillIn(Space space, byte[] tuple) {
    Space.AutoIncrement auto = space.autoIncrement();
    if (auto == null) {
      return tuple;
    }
    var reader = new MessageReader(tuple);
    if (!FieldPath.follow(reader, new FieldPath.Element(auto.field()))
        || !auto.path().follow(reader, 0)) {
      return tuple;
    }
    Sequence sequence = permitted(auto.sequenceId());
    MessageType type = reader.type();
    if (type == MessageType.NIL) {
      var filled = new MessageWriter();
      filled.append(tuple, 0, reader.position());
      filled.integer(next(sequence));
      filled.append(tuple, reader.position() + 1, tuple.length);
      return filled.toByteArray();
    }
    if (type.isInteger()) {
      long given = reader.readInteger();
      Long last = lastOf(sequence);
      if ((given >= 0 || type == MessageType.NEGATIVE)
          && (last == null || (sequence.step > 0 ? given > last : given < last))) {
        store(sequence, given);
      }
    }
    return tuple;
  }

  private long next(Sequence sequence) {
    Long last = lastOf(sequence);
    long value = last == null ? sequence.start : after(last, sequence);
    Shard shard = shardOrNull();
    // A shard gives only the values of its own slots, so no two give the same.
    for (int tries = 1; shard != null && !shard.owns(ShardKey.slotOf(value)); tries++) {
      if (tries > MAX_TRIES_PER_SHARD * shard.count()) {
        throw ErrorCode.SEQUENCE_OVERFLOW.with(sequence.name);
      }
      value = after(value, sequence);
    }
    store(sequence, value);
    return value;
  }

  /// Null outside a cluster. Throws in its home store, which has no values to give.
  private @Nullable Shard shardOrNull() {
    Shard shard = spaces.catalog.store.shard();
    if (shard != null && shard.isHome()) {
      throw ErrorCode.UNSUPPORTED.with("A cluster", "the values of a sequence outside its shards");
    }
    return shard;
  }

  private void checkMaySet() {
    if (spaces.catalog.guard != null) {
      throw ShardGuard.cannotSetSequence();
    }
  }

  private static long after(long last, Sequence sequence) {
    boolean rises = sequence.step > 0;
    long first = rises ? sequence.min : sequence.max;
    if (rises ? last < first : last > first) {
      return first;
    }
    long next = last + sequence.step;
    if (rises ? next > last && next <= sequence.max : next < last && next >= sequence.min) {
      return next;
    }
    if (!sequence.cycles) {
      throw ErrorCode.SEQUENCE_OVERFLOW.with(sequence.name);
    }
    return first;
  }

  private Sequence permitted(int id) {
    Row row = spaces.row(SystemSpaces.SEQUENCE, 0, id);
    if (row == null) {
      throw ErrorCode.NO_SUCH_SEQUENCE.with(id);
    }
    spaces.access().checkSequence(id, row.text(2));
    return new Sequence(
        id,
        row.text(2),
        row.integer(3),
        row.integer(4),
        row.integer(5),
        row.integer(6),
        row.flag(8));
  }

  private @Nullable Long lastOf(Sequence sequence) {
    Row row = spaces.row(SystemSpaces.SEQUENCE_DATA, 0, sequence.id);
    Long undone = spaces.catalog.undoneDraws.get(sequence.id);
    return undone != null || row == null ? undone : (Long) row.integer(1);
  }

  private void store(Sequence sequence, long value) {
    spaces.writer.put(data(), Messages.tuple(sequence.id, value));
    Map<Integer, Long> undoneDraws = spaces.catalog.undoneDraws;
    Long undoneBefore = undoneDraws.remove(sequence.id);
    if (spaces.transaction.isUndoable()) {
      spaces.transaction.whenUndone(() ->
          undoneDraws.compute(
              sequence.id,
              (_, later) -> isTakingBack ? undoneBefore : later == null ? (Long) value : later));
    }
  }

  private Space data() {
    return spaces.schema().space(SystemSpaces.SEQUENCE_DATA);
  }
}
