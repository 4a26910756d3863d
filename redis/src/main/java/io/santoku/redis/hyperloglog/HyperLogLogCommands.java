package io.santoku.redis.hyperloglog;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.HYPERLOGLOG;

import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Adding to, counting and merging HyperLogLogs. Each event loop has one, for its working memory.
public final class HyperLogLogCommands implements AutoCloseable {
  public static final List<Command> ALL =
      List.of(
          HYPERLOGLOG
              .command("PFADD key [element...]", "Adds elements to a HyperLogLog.")
              .arity(-2)
              .flags(WRITE, DENYOOM, FAST)
              .key(1, KeyUse.EXTEND)
              .handledBy((call, arguments, reply) -> reply.flag(add(call, arguments))),
          HYPERLOGLOG
              .command("PFCOUNT key...", "Estimates how many distinct elements HyperLogLogs hold.")
              .arity(-2)
              .flags(READONLY)
              .keys(1, -1, 1, KeyUse.READ_AND_REFRESH)
              .traits(Trait.REPLICATED)
              .handledBy(
                  (call, arguments, reply) -> reply.integer(local(call).count(call, arguments))),
          HYPERLOGLOG
              .command("PFMERGE destination [source...]", "Merges HyperLogLogs into one.")
              .arity(-2)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_EXTEND)
              .keys(2, -1, 1, KeyUse.READ)
              .handledBy((call, arguments, reply) -> local(call).merge(call, arguments, reply)));

  private final Estimator estimator = new Estimator();
  private final Draft draft;
  private final GrowableBuffer scratch;
  private final Slice view = new Slice();

  private HyperLogLogCommands(Call call) {
    Allocator allocator = call.server().network().allocator();
    draft = new Draft(call.server().store(), allocator);
    scratch = new GrowableBuffer(allocator);
    scratch.extend(DenseRegisters.BYTES);
  }

  @Override
  public void close() {
    draft.close();
    scratch.close();
  }

  private static HyperLogLogCommands local(Call call) {
    return call.local(HyperLogLogCommands.class, HyperLogLogCommands::new);
  }

  /// A dense value is changed where it lies. Once it is large, nearly every element changes
  /// nothing.
  private static boolean add(Call call, Request arguments) {
    Entry entry = Header.check(call.write(1));
    if (!entry.exists() || !Header.isDense(entry.value().address())) {
      return local(call).addToSparse(entry, arguments);
    }
    boolean changed = false;
    for (int i = 2; i < arguments.count(); i++) {
      long hash = Elements.hash(arguments.address(i), arguments.length(i));
      int register = Elements.register(hash);
      int rank = Elements.rank(hash);
      if (DenseRegisters.get(entry.value().address() + Header.BYTES, register) < rank) {
        local(call).setDense(entry, register, rank, changed ? Cause.NONE : Cause.PFADD);
        changed = true;
      }
    }
    return changed;
  }

  private void setDense(Entry entry, int register, int rank, Cause cause) {
    long estimate = Header.estimate(entry.value().address());
    if (estimate >= 0) {
      writeEstimate(entry, estimate | Header.STALE);
    }
    long registers = entry.value().address() + Header.BYTES;
    Memory.putShort(scratch.address(), DenseRegisters.pairWith(registers, register, rank));
    int offset = Header.BYTES + DenseRegisters.pairOffset(register);
    entry.writeRange(offset, view.wrap(scratch.address(), Short.BYTES), cause);
  }

  private boolean addToSparse(Entry entry, Request arguments) {
    try {
      draft.load(entry);
      boolean changed = !entry.exists();
      for (int i = 2; i < arguments.count(); i++) {
        long hash = Elements.hash(arguments.address(i), arguments.length(i));
        changed |= draft.raise(Elements.register(hash), Elements.rank(hash));
      }
      if (changed) {
        draft.save(entry);
      }
      return changed;
    } finally {
      draft.trim();
    }
  }

  private long count(Call call, Request arguments) {
    if (arguments.count() > 2) {
      unite(call, arguments);
      return estimator.estimateDense(scratch.address());
    }
    Entry entry = Header.check(call.read(1));
    long estimate = entry.exists() ? Header.estimate(entry.value().address()) : 0;
    if (estimate < 0) {
      estimate = estimator.estimate(entry.value());
      remember(call.server().store(), call.client().database, entry, estimate);
    }
    return estimate;
  }

  /// A read must succeed even when writes cannot, so then the estimate is not kept.
  private void remember(Store store, int database, Entry entry, long estimate) {
    if (store.writeFailure(database) != null || store.isBacklogged(database)) {
      return;
    }
    try {
      writeEstimate(entry, estimate);
    } catch (MemoryExhaustedException full) {
      // Nothing has changed, and the next count works it out again.
    }
  }

  private void writeEstimate(Entry entry, long estimate) {
    Memory.putLong(scratch.address(), estimate);
    entry.writeRange(Header.ESTIMATE_OFFSET, view.wrap(scratch.address(), Long.BYTES), Cause.NONE);
  }

  private void merge(Call call, Request arguments, Reply reply) {
    boolean anyDense = unite(call, arguments);
    Entry destination = call.write(1);
    try {
      draft.load(destination);
      if (anyDense) {
        draft.makeDense();
      }
      draft.raiseTo(scratch.address());
      draft.save(destination);
    } finally {
      draft.trim();
    }
    reply.ok();
  }

  /// Leaves the union of all the keys in the scratch, as dense registers. Returns whether any of
  /// the keys was dense.
  private boolean unite(Call call, Request arguments) {
    long union = scratch.address();
    Memory.zero(union, DenseRegisters.BYTES);
    boolean anyDense = false;
    for (int i = 1; i < arguments.count(); i++) {
      Entry entry = Header.check(call.read(i));
      if (!entry.exists()) {
        continue;
      }
      if (Header.isDense(entry.value().address())) {
        anyDense = true;
        DenseRegisters.mergeInto(entry.value().address() + Header.BYTES, union);
      } else {
        SparseRegisters.mergeInto(entry.value(), union);
      }
    }
    return anyDense;
  }
}
