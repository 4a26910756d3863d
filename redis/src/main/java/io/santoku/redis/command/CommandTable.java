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
import org.jspecify.annotations.Nullable;

/// Every command, by name. Immutable.
public final class CommandTable {
  private static final int MAX_QUOTED_BYTES = 128;

  private record Node(KnownCommand command, @Nullable NameIndex<KnownCommand> subcommands) {}

  private final Map<String, Command> byName = new LinkedHashMap<>();
  private final List<KnownCommand> byId = new ArrayList<>();
  private final NameIndex<Node> index;

  public CommandTable(List<Command> commands) {
    for (Command command : commands) {
      if (byName.put(command.name(), command) != null) {
        throw new IllegalArgumentException(command.name() + " is declared twice");
      }
    }
    var nodes = new HashMap<String, Node>();
    for (Command command : topLevel()) {
      var children = new HashMap<String, KnownCommand>();
      for (Command child : subcommandsOf(command)) {
        children.put(child.name().substring(command.name().length() + 1), number(child));
      }
      nodes.put(
          command.name(),
          new Node(number(command), children.isEmpty() ? null : new NameIndex<>(children)));
    }
    this.index = new NameIndex<>(nodes);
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

  /// Subcommands too.
  public Collection<Command> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  /// Subcommands too.
  public List<KnownCommand> byId() {
    return Collections.unmodifiableList(byId);
  }

  public List<Command> topLevel() {
    return byName.values().stream().filter(command -> !command.name().contains("|")).toList();
  }

  public List<Command> subcommandsOf(Command container) {
    return withPrefix(container.name() + "|");
  }

  public @Nullable Command named(String name) {
    return byName.get(name.toLowerCase(Locale.ROOT));
  }

  /// The command or subcommand that a request names, whatever its arity, or null.
  public @Nullable Command find(Request request) {
    KnownCommand known = resolve(request);
    return known == null ? null : known.command();
  }

  /// As [#find].
  public @Nullable KnownCommand resolve(Request request) {
    Node node = index.find(request, 0);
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

  private KnownCommand number(Command command) {
    byId.add(KnownCommand.of(command, byId.size()));
    return byId.getLast();
  }

  private List<Command> withPrefix(String prefix) {
    return byName.values().stream().filter(command -> command.name().startsWith(prefix)).toList();
  }

  private void replyHelp(String container, Reply reply) {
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
