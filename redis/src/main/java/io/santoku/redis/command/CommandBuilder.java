package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/// A command's declaration, from [Group#command] to [#handledBy].
public final class CommandBuilder {
  final Group group;
  final String usage;
  final String summary;
  final Set<Flag> flags = EnumSet.noneOf(Flag.class);
  final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  final Set<Category> categories = EnumSet.noneOf(Category.class);
  final List<KeyRange> keys = new ArrayList<>();
  ChannelRange channels = ChannelRange.NONE;
  int arity;
  @Nullable WaitLimit waitLimit;
  int item;
  int deletedPrefix;
  Locking locking = Locking.NONE;
  Route route = new Route.ByKeys();
  boolean immediate;
  @Nullable Function<Request, KeyUse> keyUse;
  @Nullable ToIntFunction<Request> slotFinder;
  @Nullable Predicate<Request> usesAnyKey;
  @Nullable Predicate<Request> changesUsers;
  @Nullable BiPredicate<ServerState, Request> isHarmless;

  CommandBuilder(Group group, String usage, String summary) {
    this.group = group;
    this.usage = usage;
    this.summary = summary;
  }

  /// The number of arguments, the name included. Negative means at least that many.
  public CommandBuilder arity(int arity) {
    this.arity = arity;
    return this;
  }

  public CommandBuilder flags(Flag... added) {
    flags.addAll(List.of(added));
    return this;
  }

  public CommandBuilder traits(Trait... added) {
    traits.addAll(List.of(added));
    return this;
  }

  /// Categories beyond those that follow from the group and the flags.
  public CommandBuilder categories(Category... added) {
    categories.addAll(List.of(added));
    return this;
  }

  public CommandBuilder key(int index, KeyUse use) {
    return keys(index, index, 1, use);
  }

  /// A negative `last` counts from the end: -1 is the last argument.
  public CommandBuilder keys(int first, int last, int step, KeyUse use) {
    return keys(new KeyRange.Fixed(first, last, step, use));
  }

  /// Keys that follow an argument that gives their number. The handler refuses a bad number.
  public CommandBuilder countedKeys(int countIndex, int step, KeyUse use) {
    return keys(new KeyRange.Counted(countIndex, step, use));
  }

  /// The key after a keyword. The finder gives the keyword's index or zero, and must not throw.
  public CommandBuilder keyAfter(
      String keyword, int searchFrom, ToIntFunction<Request> finder, KeyUse use) {
    return keys(new KeyRange.AfterKeyword(lowerCase(keyword), searchFrom, finder, false, use));
  }

  /// The first half of the arguments after a keyword, which is found as for [#keyAfter].
  public CommandBuilder keysInHalfAfter(
      String keyword, int searchFrom, ToIntFunction<Request> finder, KeyUse use) {
    return keys(new KeyRange.AfterKeyword(lowerCase(keyword), searchFrom, finder, true, use));
  }

  /// The key at the index that `finder` gives, unless that is zero. The finder must not throw.
  public CommandBuilder keyFoundBy(ToIntFunction<Request> finder, KeyUse use) {
    return keys(new KeyRange.Found(finder, use));
  }

  /// Every argument after a keyword, in the place of the other keys. The finder gives the keyword's
  /// index or zero, and must not throw.
  public CommandBuilder orKeysAfter(String keyword, ToIntFunction<Request> finder, KeyUse use) {
    return keys(new KeyRange.Trailing(keyword, finder, use));
  }

  /// Some requests use keys that they do not name, and so lock every key. The test must not throw.
  public CommandBuilder anyKeyIf(Predicate<Request> test, KeyUse use) {
    usesAnyKey = test;
    return keyFoundBy(_ -> 0, use);
  }

  /// It deletes the keys that start with an argument, so its user must be allowed to write every
  /// key that could.
  public CommandBuilder deletesPrefix(int index) {
    deletedPrefix = index;
    return this;
  }

  /// The channels, or patterns of channels, that it publishes or listens to. A negative `last`
  /// counts from the end.
  public CommandBuilder channels(int first, int last, boolean arePatterns) {
    channels = new ChannelRange(first, last, arePatterns);
    return this;
  }

  /// The argument that names a field or member of the first key, so that a pipeline can fetch it
  /// early. A negative index counts from the end.
  public CommandBuilder item(int index) {
    item = index;
    return this;
  }

  /// It may block, for as many seconds as an argument says. A negative index counts from the end.
  public CommandBuilder blocksForSeconds(int index) {
    waitLimit = new WaitLimit(request -> index < 0 ? request.count() + index : index, true);
    return flags(Flag.BLOCKING);
  }

  /// Likewise, if `finder` gives an index other than zero. It must not throw.
  public CommandBuilder blocksForMillis(ToIntFunction<Request> finder) {
    waitLimit = new WaitLimit(finder, false);
    return flags(Flag.BLOCKING);
  }

  /// It is [Trait#REPLICATED], except for requests that pass a test, which must not throw.
  public CommandBuilder replicatedUnless(BiPredicate<ServerState, Request> test) {
    isHarmless = test;
    return traits(Trait.REPLICATED);
  }

  /// In a replica set the users are data, so a request that passes the test is [Locking#DYNAMIC].
  public CommandBuilder changesUsers(Predicate<Request> test) {
    changesUsers = test;
    return writesHome(test);
  }

  /// In a cluster, a request that passes the test changes what all nodes share. It runs on the
  /// home's leader, and is answered once the node that was asked has the change too.
  public CommandBuilder writesHome(Predicate<Request> test) {
    return route(new Route.HomeLeader(test));
  }

  public CommandBuilder writesHome() {
    return writesHome(_ -> true);
  }

  /// See [Route.Split].
  public CommandBuilder splitByShard(Merge merge) {
    return route(new Route.Split(merge));
  }

  /// See [Route.EveryShard].
  public CommandBuilder onEveryShard(Merge merge) {
    return route(new Route.EveryShard(merge));
  }

  /// The router port refuses it by name, with a reason that follows "as".
  public CommandBuilder notOnRouter(String reason) {
    String name = lowerCase(usage.split(" ", 2)[0]);
    return route(
        new Route.NotOnRouter(
            "ERR '" + name + "' is not available on the router port, as " + reason));
  }

  public CommandBuilder route(Route route) {
    this.route = route;
    return this;
  }

  /// For a command whose options decide what it does with its key.
  public CommandBuilder keyUseFrom(Function<Request, KeyUse> options) {
    keyUse = options;
    return this;
  }

  /// In a cluster it runs on the shard of the slot that `finder` gives, or anywhere if that is
  /// `Slots.NONE`. It is for a command without keys, and the finder must not throw.
  public CommandBuilder slotFrom(ToIntFunction<Request> finder) {
    slotFinder = finder;
    return this;
  }

  public CommandBuilder locking(Locking locking) {
    this.locking = locking;
    return this;
  }

  /// It runs at once after `MULTI`, instead of being queued.
  public CommandBuilder immediate() {
    immediate = true;
    return this;
  }

  public Command handledBy(Handler handler) {
    return new Command(this, handler);
  }

  private CommandBuilder keys(KeyRange range) {
    keys.add(range);
    return range.use() == KeyUse.NOT_KEY ? this : locking(Locking.KEYS);
  }

  private static String lowerCase(String keyword) {
    return keyword.toLowerCase(Locale.ROOT);
  }
}
