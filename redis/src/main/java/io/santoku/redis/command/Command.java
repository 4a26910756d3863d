package io.santoku.redis.command;

import io.santoku.engine.KeyRules;
import io.santoku.engine.Store;
import io.santoku.engine.lock.LockSet;
import io.santoku.engine.shard.Slots;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/// Everything about one command. Its arity check, its locks, its admission when memory is full, its
/// help and what `COMMAND` says of it all follow from this one declaration.
public final class Command {
  /// The [#firstKey] of a command that has keys, but none at a known place.
  public static final int VARIES = -1;

  private final String name;
  private final String syntax;
  private final String summary;
  private final Group group;
  private final int arity;
  private final EnumSet<Flag> flags = EnumSet.noneOf(Flag.class);
  private final EnumSet<Category> categories = EnumSet.noneOf(Category.class);
  private final Set<Trait> traits;
  private final List<KeyRange> keyRanges;
  private final KeyRange[] keys;
  private final KeyRange[] shardChannels;
  private final ChannelRange channels;
  private final int firstKey;
  private final int item;
  private final int deletedPrefix;
  private final boolean hasOneKey;
  private final boolean writes;
  private final boolean reachesOtherDatabases;
  private final boolean needsMemory;
  private final @Nullable Function<Request, KeyUse> keyUse;
  private final @Nullable ToIntFunction<Request> slotFinder;
  private final @Nullable Predicate<Request> usesAnyKey;
  private final @Nullable Predicate<Request> changesUsers;
  private final @Nullable BiPredicate<ServerState, Request> isHarmless;
  private final Locking locking;
  private final Route route;
  private final @Nullable WaitLimit waitLimit;
  private final boolean immediate;
  private final Handler handler;

  Command(CommandBuilder declared, Handler handler) {
    String[] usage = declared.usage.split(" ", 2);
    this.name = usage[0].toLowerCase(Locale.ROOT);
    this.syntax = usage.length == 1 ? "" : usage[1];
    this.summary = declared.summary;
    this.group = declared.group;
    this.arity = declared.arity;
    this.traits = Set.copyOf(declared.traits);
    this.keyRanges = List.copyOf(declared.keys);
    this.keys =
        keyRanges.stream().filter(range -> range.use() != KeyUse.NOT_KEY).toArray(KeyRange[]::new);
    this.shardChannels =
        keyRanges.stream().filter(range -> range.use() == KeyUse.NOT_KEY).toArray(KeyRange[]::new);
    this.firstKey = keys.length == 0 ? 0 : placeOf(keys[0]);
    this.hasOneKey =
        keys.length == 1 && keys[0] instanceof KeyRange.Fixed only && only.to() == firstKey;
    this.channels = declared.channels;
    this.item = declared.item;
    this.deletedPrefix = declared.deletedPrefix;
    this.slotFinder = declared.slotFinder;
    this.usesAnyKey = declared.usesAnyKey;
    this.changesUsers = declared.changesUsers;
    this.writes = declared.flags.contains(Flag.WRITE);
    this.reachesOtherDatabases =
        traits.contains(Trait.OTHER_DATABASES)
            || (group == Group.SCRIPTING && declared.locking == Locking.DYNAMIC);
    this.needsMemory = declared.flags.contains(Flag.DENYOOM);
    this.keyUse = declared.keyUse;
    this.isHarmless = declared.isHarmless;
    this.locking = declared.locking;
    this.route = declared.route;
    this.waitLimit = declared.waitLimit;
    this.immediate = declared.immediate;
    this.handler = handler;
    flags.addAll(declared.flags);
    categories.addAll(declared.categories);
    if (!keyRanges.stream().allMatch(KeyRange.Fixed.class::isInstance)) {
      flags.add(Flag.MOVABLEKEYS);
    }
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

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  boolean isHarmless(ServerState server, Request request) {
    return isHarmless != null && isHarmless.test(server, request);
  }

  public boolean writes() {
    return writes;
  }

  /// Whether it, or what is queued after it, may write beyond the client's database.
  public boolean reachesOtherDatabases() {
    return reachesOtherDatabases;
  }

  /// Whether its reply may depend on the data. For `EXEC`, ask the queue.
  public boolean usesData() {
    return locking != Locking.NONE && !has(Flag.LOADING) && !is(Trait.NO_DATA);
  }

  /// See [CommandBuilder#changesUsers].
  public boolean changesSharedUsers(Request request, Store store) {
    return changesUsers != null && store.isReplicated() && changesUsers.test(request);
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
    return keyRanges;
  }

  /// The index of the first key among the arguments, zero if there is none, or [#VARIES].
  public int firstKey() {
    return firstKey;
  }

  /// The index of an argument that names an item of the first key, or zero.
  public int itemIn(Request request) {
    return item < 0 ? request.count() + item : item;
  }

  /// The index of an argument that all the keys it deletes start with, or zero.
  public int deletedPrefix() {
    return deletedPrefix;
  }

  public boolean hasVariableKeyUse() {
    return keyUse != null;
  }

  public ChannelRange channels() {
    return channels;
  }

  /// Whether a request promises keys that it does not have, which its handler refuses.
  public boolean miscountsKeys(Request request) {
    for (KeyRange range : keys) {
      if (range.isMalformed(request)) {
        return true;
      }
    }
    return false;
  }

  /// Goes through the keys that a request of the right arity names.
  public void forEachKey(Request request, KeyVisitor visitor) {
    visit(keys, request, visitor);
  }

  /// That of all the keys and shard channels that a request of the right arity names, or one of
  /// [Slots#NONE] and [Slots#SEVERAL].
  public int slotOf(Request request) {
    if (hasOneKey) {
      return Slots.of(request.address(firstKey), request.length(firstKey));
    } else if (slotFinder != null) {
      return slotFinder.applyAsInt(request);
    }
    int[] slot = {Slots.NONE};
    visit(
        keys.length == 0 ? shardChannels : keys,
        request,
        (index, _) ->
            slot[0] =
                Slots.common(slot[0], Slots.of(request.address(index), request.length(index))));
    return slot[0];
  }

  /// Null unless a request of the right arity may block on its keys.
  public @Nullable WaitLimit waitLimitOf(Request request) {
    return waitLimit == null || waitLimit.finder().applyAsInt(request) == 0 ? null : waitLimit;
  }

  public Route route() {
    return route;
  }

  /// Whether in a cluster a request of the right arity needs stores that its keys do not name.
  public boolean needsOtherStores(Request request) {
    return switch (route) {
      case Route.EveryShard _, Route.ByCursor _ -> true;
      case Route.HomeLeader leader -> leader.test().test(request);
      case Route.ByKeys _, Route.Split _, Route.NotOnRouter _ -> false;
    };
  }

  /// For one that [does][#needsOtherStores], inside what runs on one store.
  public ErrorReply refusalInside(String block) {
    String reason = route instanceof Route.HomeLeader ? "changes every node" : "spans shards";
    return new ErrorReply(
        "ERR '%s' is not allowed inside %s in a cluster, as it %s".formatted(name, block, reason));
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
    if (firstKey > 0 && firstKey < request.count()) {
      return store.hash(request.address(firstKey), request.length(firstKey));
    }
    return firstKey == VARIES ? hashOfMovableKey(request, store) : 0;
  }

  /// Adds the locks under which this request is atomic.
  public void addLocks(Request request, long firstKeyHash, Store store, LockSet locks) {
    if (hasOneKey) {
      locks.addKey(firstKeyHash);
    } else if (locking == Locking.EXCLUSIVE) {
      locks.addEveryLock();
    } else if (reachesAnyKey(request)) {
      locks.addEveryPartition();
    } else {
      for (KeyRange range : keys) {
        int last = range.last(request);
        for (int i = range.first(request); i <= last; i += range.step()) {
          locks.addKey(
              i == firstKey ? firstKeyHash : store.hash(request.address(i), request.length(i)));
        }
      }
    }
  }

  /// Adds those of the tables over keys that this request may write to.
  public void addRuleLocks(Request request, KeyRules rules, LockSet locks) {
    if (!mayChangeKeys()) {
      return;
    }
    if (reachesAnyKey(request)) {
      rules.addAllLocks(locks);
    } else if (hasOneKey) {
      rules.addLocks(request.slice(firstKey()), locks);
    } else {
      forEachKey(request, (index, _) -> rules.addLocks(request.slice(index), locks));
    }
  }

  /// Whether this request names a key of a table over keys, and may change it.
  boolean mayChangeKeyUnder(KeyRules rules, Request request) {
    if (!mayChangeKeys()) {
      return false;
    } else if (hasOneKey) {
      return rules.cover(request.slice(firstKey()));
    }
    boolean[] isCovered = {false};
    forEachKey(request, (index, _) -> isCovered[0] |= rules.cover(request.slice(index)));
    return isCovered[0];
  }

  /// `PFCOUNT` writes without being a write. A script's commands are each judged by themselves, and
  /// so is each deletion by `MIGRATE`, which a later error must not undo.
  private boolean mayChangeKeys() {
    return (writes() || is(Trait.REPLICATED)) && locking != Locking.DYNAMIC;
  }

  private void visit(KeyRange[] ranges, Request request, KeyVisitor visitor) {
    boolean onlyLast =
        ranges.length > 0
            && ranges[ranges.length - 1] instanceof KeyRange.Trailing last
            && last.last(request) > 0;
    for (int at = onlyLast ? ranges.length - 1 : 0; at < ranges.length; at++) {
      KeyRange range = ranges[at];
      KeyUse use = keyUse == null ? range.use() : keyUse.apply(request);
      for (int i = range.first(request), last = range.last(request); i <= last; i += range.step()) {
        visitor.visit(i, use);
      }
    }
  }

  private boolean reachesAnyKey(Request request) {
    return locking == Locking.EVERYTHING
        || locking == Locking.STEPS
        || (usesAnyKey != null && usesAnyKey.test(request));
  }

  private long hashOfMovableKey(Request request, Store store) {
    int index = keys[0].first(request);
    return index < request.count() ? store.hash(request.address(index), request.length(index)) : 0;
  }

  private static int placeOf(KeyRange range) {
    return switch (range) {
      case KeyRange.Fixed fixed -> fixed.from();
      case KeyRange.Counted counted -> counted.countIndex() + 1;
      case KeyRange.AfterKeyword _, KeyRange.Trailing _, KeyRange.Found _ -> VARIES;
    };
  }

  private void addImpliedCategories() {
    categories.add(has(Flag.FAST) ? Category.FAST : Category.SLOW);
    if (has(Flag.WRITE)) {
      categories.add(Category.WRITE);
    }
    // What a script may read is judged command by command.
    if (has(Flag.READONLY) && group != Group.SCRIPTING) {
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
