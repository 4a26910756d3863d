package io.santoku.redis.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Slice;
import io.santoku.network.text.Glob;
import io.santoku.network.user.Selector;
import io.santoku.network.user.Selector.KeyPattern;
import io.santoku.redis.command.ChannelRange;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial.Reason;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A selector, made ready to judge requests by their commands' declarations. Immutable.
final class Grant {
  /// What stops a request, and at which argument. A greater one has let more of it pass.
  record Obstacle(Reason reason, int index) {
    boolean comesAfter(Obstacle other) {
      return reason == other.reason ? index > other.index : reason.compareTo(other.reason) > 0;
    }
  }

  private record Keys(Glob glob, KeyPattern pattern) {
    boolean allow(Slice key, KeyUse use) {
      return (pattern.mayRead() || !use.revealsValue())
          && (pattern.mayWrite() || !use.changesValue())
          && glob.matches(key);
    }

    boolean allowWritingAllUnder(Slice prefix) {
      return pattern.mayWrite() && glob.matchesAllStartingWith(prefix);
    }
  }

  private final Selector selector;
  private final CommandSet commands;
  private final List<Keys> keys;
  private final List<Glob> channels;
  private final boolean runsSql;
  private final boolean writesRows;

  Grant(CommandTable table, Selector selector) {
    this.selector = selector;
    this.commands = new CommandSet(table, selector);
    this.runsSql = commands.allowsAllOf(table, "sql");
    this.writesRows = runsSql && commands.allowsAllOf(table, "hset");
    this.keys = selector.keys().stream().map(each -> new Keys(glob(each.glob()), each)).toList();
    this.channels = selector.channels().stream().map(Grant::glob).toList();
  }

  @Nullable Obstacle findObstacle(KnownCommand known, Request request) {
    if (!commands.allows(known, request)) {
      return new Obstacle(Reason.COMMAND, 0);
    }
    int key = selector.allKeys() ? 0 : firstDeniedKey(known.command(), request);
    if (key != 0) {
      return new Obstacle(Reason.KEY, key);
    }
    int channel = selector.allChannels() ? 0 : firstDeniedChannel(known.command(), request);
    return channel == 0 ? null : new Obstacle(Reason.CHANNEL, channel);
  }

  boolean writesRows() {
    return writesRows;
  }

  /// Whether SQL may read, and if `writes` also write, every key that starts so.
  boolean coversRows(byte[] prefix, boolean writes) {
    return (writes ? writesRows : runsSql)
        && (selector.allKeys()
            || keys.stream()
                .anyMatch(each ->
                    each.pattern.mayRead()
                        && (each.pattern.mayWrite() || !writes)
                        && each.glob.matchesAllStartingWith(prefix)));
  }

  boolean readsAnyKey() {
    return selector.allKeys()
        || keys.stream().anyMatch(each -> each.pattern.mayRead() && each.glob.matchesEverything());
  }

  /// A pattern must be one of the selector's own, letter for letter.
  boolean allowsChannel(String name, boolean isPattern) {
    if (selector.allChannels()) {
      return true;
    }
    if (isPattern) {
      return selector.channels().contains(name);
    }
    byte[] bytes = name.getBytes(ISO_8859_1);
    return channels.stream().anyMatch(glob -> glob.matches(bytes, bytes.length));
  }

  private int firstDeniedKey(Command command, Request request) {
    if (command.miscountsKeys(request)) {
      return 0; // Its handler refuses it, with a better error.
    }
    int prefix = command.deletedPrefix();
    if (prefix != 0
        && keys.stream().noneMatch(some -> some.allowWritingAllUnder(request.slice(prefix)))) {
      return prefix;
    }
    int[] denied = {0};
    command.forEachKey(
        request,
        (index, use) -> {
          if (denied[0] == 0 && !allowsKey(request.slice(index), use)) {
            denied[0] = index;
          }
        });
    return denied[0];
  }

  private boolean allowsKey(Slice key, KeyUse use) {
    for (Keys some : keys) {
      if (some.allow(key, use)) {
        return true;
      }
    }
    return false;
  }

  private int firstDeniedChannel(Command command, Request request) {
    ChannelRange range = command.channels();
    for (int i = range.first(); i <= range.last(request); i++) {
      if (!allowsChannel(request.slice(i), range.arePatterns())) {
        return i;
      }
    }
    return 0;
  }

  /// Copies no name that is longer than the selector's own.
  private boolean allowsChannel(Slice name, boolean isPattern) {
    return isPattern
        ? selector.channels().stream()
            .anyMatch(own -> own.length() == name.length() && own.equals(name.toString()))
        : channels.stream().anyMatch(glob -> glob.matches(name));
  }

  private static Glob glob(String pattern) {
    return Glob.of(pattern.getBytes(ISO_8859_1));
  }
}
