package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Every command, by name. Immutable.
///
/// A command keeps its *declared* name in permissions, statistics and errors, even if clients must
/// [call it by another][#renamed].
public final class CommandTable {
  private static final int MAX_QUOTED_BYTES = 128;

  private record Node(KnownCommand command, @Nullable NameIndex<KnownCommand> subcommands) {}

  private final Map<String, Command> byName = new LinkedHashMap<>();
  private final List<KnownCommand> byId = new ArrayList<>();
  private final NameIndex<Node> index;
  private final NameIndex<Node> declared;

  /// The top-level commands that clients can call, by the names that they must use.
  private final Map<String, Command> callable;

  public CommandTable(List<Command> commands) {
    this(commands, underDeclaredNames(commands));
  }

  private CommandTable(List<Command> commands, Map<String, Command> callable) {
    this.callable = callable;
    for (Command command : commands) {
      if (byName.put(command.name(), command) != null) {
        throw new IllegalArgumentException(command.name() + " is declared twice");
      }
    }
    var nodes = new HashMap<String, Node>();
    for (Command command : underDeclaredNames(commands).values()) {
      var children = new HashMap<String, KnownCommand>();
      for (Command child : subcommandsOf(command)) {
        children.put(child.name().substring(command.name().length() + 1), number(child, false));
      }
      nodes.put(
          command.name(),
          new Node(
              number(command, children.isEmpty()),
              children.isEmpty() ? null : new NameIndex<>(children)));
    }
    var called = new HashMap<String, Node>();
    callable.forEach(
        (name, command) -> called.put(name, Objects.requireNonNull(nodes.get(command.name()))));
    this.index = new NameIndex<>(called);
    this.declared = called.equals(nodes) ? index : new NameIndex<>(nodes);
  }

  /// A table in which a command answers only to a new name, or to none if that is empty.
  ///
  /// @throws IllegalArgumentException with a message for the user, which keeps the new name secret
  public CommandTable renamed(String name, String newName) {
    var names = new LinkedHashMap<>(callable);
    Command command = names.remove(name.toLowerCase(Locale.ROOT));
    if (command == null) {
      throw new IllegalArgumentException("no such command");
    }
    if (newName.chars().anyMatch(character -> character < ' ' || character > '~')) {
      throw new IllegalArgumentException("the new name must be printable ASCII");
    }
    if (!newName.isEmpty() && names.put(newName.toLowerCase(Locale.ROOT), command) != null) {
      throw new IllegalArgumentException("the new name is taken");
    }
    return new CommandTable(List.copyOf(byName.values()), names);
  }

  @SafeVarargs
  public static List<Command> join(List<Command>... lists) {
    var all = new ArrayList<Command>();
    for (List<Command> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }

  /// Declares a command that only holds subcommands.
  public static Command container(Group group, String name, String summary) {
    return new CommandBuilder(group, name, summary)
        .arity(-2)
        .handledBy((_, _, _) -> {
          throw new AssertionError(name + " always resolves to a subcommand");
        });
  }

  /// Declares a container's `HELP`, which is made from its subcommands' declarations.
  public static Command help(Group group, String container) {
    return group
        .command(container + "|HELP", "Lists the subcommands.")
        .arity(2)
        .flags(Flag.LOADING, Flag.STALE)
        .handledBy((call, _, reply) -> call.server().commands().replyHelp(container, reply));
  }

  /// Those that clients can call, subcommands too.
  public Collection<Command> all() {
    return callable.values().stream()
        .flatMap(command -> Stream.concat(Stream.of(command), subcommandsOf(command).stream()))
        .toList();
  }

  /// Subcommands too.
  public List<KnownCommand> byId() {
    return Collections.unmodifiableList(byId);
  }

  public List<Command> topLevel() {
    return List.copyOf(callable.values());
  }

  public List<Command> subcommandsOf(Command container) {
    return withPrefix(container.name() + "|");
  }

  /// By the name that clients must use, in any case; `container|subcommand` for a subcommand.
  public @Nullable Command named(String name) {
    String[] parts = name.toLowerCase(Locale.ROOT).split("\\|", 2);
    Command command = callable.get(parts[0]);
    return command == null || parts.length == 1
        ? command
        : byName.get(command.name() + "|" + parts[1]);
  }

  /// By its declared name.
  public @Nullable Command declared(String name) {
    return byName.get(name);
  }

  /// The command or subcommand that a request names, whatever its arity, or null.
  public @Nullable Command find(Request request) {
    KnownCommand known = resolve(request);
    return known == null ? null : known.command();
  }

  /// As [#find].
  public @Nullable KnownCommand resolve(Request request) {
    return resolve(index.find(request, 0), request);
  }

  /// As [#resolve], by the names that commands had before any was renamed or removed.
  public @Nullable KnownCommand resolveDeclared(Request request) {
    return resolve(declared.find(request, 0), request);
  }

  private static @Nullable KnownCommand resolve(@Nullable Node node, Request request) {
    if (node == null) {
      return null;
    }
    return node.subcommands == null || request.count() == 1
        ? node.command
        : node.subcommands.find(request, 1);
  }

  /// Redis's error for a request that names no command.
  public ErrorReply unknown(Request request) {
    if (index.find(request, 0) != null) {
      return new ErrorReply(
          "ERR unknown subcommand '%s'. Try %s HELP."
              .formatted(request.excerpt(1), request.text(0).toUpperCase(Locale.ROOT)));
    }
    var arguments = new StringBuilder();
    for (int i = 1; i < request.count() && arguments.length() < MAX_QUOTED_BYTES; i++) {
      String excerpt = request.excerpt(i, MAX_QUOTED_BYTES - arguments.length());
      arguments.append('\'').append(excerpt).append("' ");
    }
    return new ErrorReply(
        ("ERR unknown command '" + request.excerpt(0) + "'")
            + (arguments.isEmpty() ? "" : ", with args beginning with: " + arguments));
  }

  private static Map<String, Command> underDeclaredNames(List<Command> commands) {
    var topLevel = new LinkedHashMap<String, Command>();
    for (Command command : commands) {
      if (!command.name().contains("|")) {
        topLevel.put(command.name(), command);
      }
    }
    return topLevel;
  }

  private KnownCommand number(Command command, boolean standsAlone) {
    byId.add(KnownCommand.of(command, byId.size(), standsAlone));
    return byId.getLast();
  }

  private List<Command> withPrefix(String prefix) {
    return byName.values().stream().filter(command -> command.name().startsWith(prefix)).toList();
  }

  /// The reply to a container's `HELP`.
  public void replyHelp(String container, Reply reply) {
    String prefix = container.toLowerCase(Locale.ROOT) + "|";
    List<Command> subcommands = withPrefix(prefix);
    reply.array(1 + 2L * subcommands.size());
    reply.status(container + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
    for (Command subcommand : subcommands) {
      String name = subcommand.name().substring(prefix.length()).toUpperCase(Locale.ROOT);
      reply.status((name + " " + subcommand.syntax()).strip());
      reply.status("    " + subcommand.summary());
    }
  }
}
