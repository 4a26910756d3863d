package io.santoku.redis.command;

import io.santoku.engine.Store;
import io.santoku.engine.lock.LockSet;
import io.santoku.redis.protocol.Request;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Everything about one command. Its arity check, its locks, its admission when memory is full, its
/// help and what `COMMAND` says of it all follow from this one declaration.
public final class Command {
  private final String name;
  private final String syntax;
  private final String summary;
  private final Group group;
  private final int arity;
  private final EnumSet<Flag> flags = EnumSet.noneOf(Flag.class);
  private final EnumSet<Category> categories = EnumSet.noneOf(Category.class);
  private final KeyRange[] keys;
  private final int firstKey;
  private final boolean hasOneKey;
  private final boolean writes;
  private final boolean needsMemory;
  private final @Nullable Function<Request, KeyUse> keyUse;
  private final Locking locking;
  private final boolean immediate;
  private final Handler handler;

  Command(CommandBuilder declared, Handler handler) {
    String[] usage = declared.usage.split(" ", 2);
    this.name = usage[0].toLowerCase(Locale.ROOT);
    this.syntax = usage.length == 1 ? "" : usage[1];
    this.summary = declared.summary;
    this.group = declared.group;
    this.arity = declared.arity;
    this.keys = declared.keys.toArray(new KeyRange[0]);
    this.firstKey = keys.length == 0 ? 0 : keys[0].first();
    this.hasOneKey = keys.length == 1 && keys[0].last() == firstKey;
    this.writes = declared.flags.contains(Flag.WRITE);
    this.needsMemory = declared.flags.contains(Flag.DENYOOM);
    this.keyUse = declared.keyUse;
    this.locking = declared.locking;
    this.immediate = declared.immediate;
    this.handler = handler;
    flags.addAll(declared.flags);
    categories.addAll(declared.categories);
    addImpliedCategories();
  }

  /// In lower case; `container|subcommand` for a subcommand.
  public String name() {
    return name;
  }

  /// What follows the name, as in Redis's manual.
  public String syntax() {
    return syntax;
  }

  public String summary() {
    return summary;
  }

  public Group group() {
    return group;
  }

  public int arity() {
    return arity;
  }

  public boolean accepts(int argumentCount) {
    return arity < 0 ? argumentCount >= -arity : argumentCount == arity;
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  public boolean writes() {
    return writes;
  }

  /// Whether it is refused when memory is full.
  public boolean needsMemory() {
    return needsMemory;
  }

  public Set<Flag> flags() {
    return Collections.unmodifiableSet(flags);
  }

  public Set<Category> categories() {
    return Collections.unmodifiableSet(categories);
  }

  public List<KeyRange> keyRanges() {
    return List.of(keys);
  }

  /// The index of the first key among the arguments, or zero.
  public int firstKey() {
    return firstKey;
  }

  public boolean hasVariableKeyUse() {
    return keyUse != null;
  }

  public KeyUse keyUse(KeyRange range, Request request) {
    return keyUse == null ? range.use() : keyUse.apply(request);
  }

  public Locking locking() {
    return locking;
  }

  public boolean isImmediate() {
    return immediate;
  }

  public Handler handler() {
    return handler;
  }

  /// The hash of the first key, if there is one.
  public long firstKeyHash(Request request, Store store) {
    return firstKey == 0 ? 0 : store.hash(request.address(firstKey), request.length(firstKey));
  }

  /// Adds the locks under which this request is atomic.
  public void addLocks(Request request, long firstKeyHash, Store store, LockSet locks) {
    if (hasOneKey) {
      locks.addKey(firstKeyHash);
    } else if (locking == Locking.EVERYTHING || locking == Locking.STEPS) {
      locks.addEveryPartition();
    } else {
      for (KeyRange range : keys) {
        for (int i = range.first(); i <= range.lastOf(request.count()); i += range.step()) {
          locks.addKey(store.hash(request.address(i), request.length(i)));
        }
      }
    }
  }

  private void addImpliedCategories() {
    categories.add(has(Flag.FAST) ? Category.FAST : Category.SLOW);
    if (has(Flag.WRITE)) {
      categories.add(Category.WRITE);
    }
    if (has(Flag.READONLY)) {
      categories.add(Category.READ);
    }
    if (has(Flag.BLOCKING)) {
      categories.add(Category.BLOCKING);
    }
    if (has(Flag.ADMIN)) {
      categories.add(Category.ADMIN);
      categories.add(Category.DANGEROUS);
    }
  }
}
