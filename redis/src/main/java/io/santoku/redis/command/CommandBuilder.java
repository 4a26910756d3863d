package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A command's declaration, from [Group#command] to [#handledBy].
public final class CommandBuilder {
  final Group group;
  final String usage;
  final String summary;
  final Set<Flag> flags = EnumSet.noneOf(Flag.class);
  final Set<Category> categories = EnumSet.noneOf(Category.class);
  final List<KeyRange> keys = new ArrayList<>();
  int arity;
  Locking locking = Locking.NONE;
  boolean immediate;
  @Nullable Function<Request, KeyUse> keyUse;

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

  /// Categories beyond those that follow from the group and the flags.
  public CommandBuilder categories(Category... added) {
    categories.addAll(List.of(added));
    return this;
  }

  public CommandBuilder key(int index, KeyUse use) {
    return keys(index, index, 1, use);
  }

  public CommandBuilder keys(int first, int last, int step, KeyUse use) {
    keys.add(new KeyRange(first, last, step, use));
    return locking(Locking.KEYS);
  }

  /// For a command whose options decide what it does with its key.
  public CommandBuilder keyUseFrom(Function<Request, KeyUse> options) {
    keyUse = options;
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
}
