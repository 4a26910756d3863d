package io.santoku.manual;

import static io.santoku.manual.Markdown.code;
import static io.santoku.manual.Markdown.codeList;
import static io.santoku.manual.Markdown.contents;
import static io.santoku.manual.Markdown.heading;
import static io.santoku.manual.Markdown.paragraph;
import static io.santoku.manual.Markdown.row;
import static io.santoku.manual.Markdown.tableHead;
import static io.santoku.manual.Markdown.text;
import static java.util.stream.Collectors.joining;

import io.santoku.memcached.request.Operation;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.Route;
import io.santoku.tarantool.RequestType;
import java.lang.reflect.Field;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/// The generated part of `docs/commands.md`.
final class CommandsReference {
  private CommandsReference() {}

  static String markdown() throws ReflectiveOperationException {
    return contents(
            Stream.concat(
                Stream.of(Group.values()).map(CommandsReference::titleOf),
                Stream.of("Memcached", "Tarantool")))
        + Stream.of(Group.values()).map(CommandsReference::describeGroup).collect(joining())
        + memcached()
        + tarantool();
  }

  private static String describeGroup(Group group) {
    return heading(2, titleOf(group))
        + tableHead("Command", "What it does", "ACL categories")
        + RedisDoor.COMMANDS.all().stream()
            .filter(command -> command.group() == group && !isContainer(command))
            .sorted(Comparator.comparing(CommandsReference::nameOf))
            .map(CommandsReference::describe)
            .collect(joining());
  }

  private static String describe(Command command) {
    String summary = text(command.summary());
    if (command.route() instanceof Route.NotOnRouter) {
      summary += " †";
    }
    return row(
        code((nameOf(command) + " " + command.syntax()).strip()),
        summary,
        command.categories().stream().map(CommandsReference::lowerCase).collect(joining(", ")));
  }

  /// Whether it does nothing without a subcommand.
  private static boolean isContainer(Command command) {
    return !command.accepts(1) && !RedisDoor.COMMANDS.subcommandsOf(command).isEmpty();
  }

  private static String nameOf(Command command) {
    return command.name().replace('|', ' ').toUpperCase(Locale.ROOT);
  }

  private static String titleOf(Group group) {
    return switch (group) {
      case STRING -> "Strings";
      case BITMAP -> "Bitmaps";
      case HYPERLOGLOG -> "HyperLogLog";
      case LIST -> "Lists";
      case SET -> "Sets";
      case HASH -> "Hashes";
      case SORTED_SET -> "Sorted sets";
      case GEO -> "Geo";
      case STREAM -> "Streams";
      case PUBSUB -> "Pub/Sub";
      case SCRIPTING -> "Scripts and functions";
      case GENERIC -> "Keys and databases";
      case TRANSACTIONS -> "Transactions";
      case CONNECTION -> "Connections";
      case SERVER -> "The server";
      case SQL -> "SQL";
    };
  }

  private static String memcached() throws ReflectiveOperationException {
    Stream.Builder<String> served = Stream.builder();
    Stream.Builder<String> refused = Stream.builder();
    for (Object verb : constantsOf("io.santoku.memcached.text.Verb")) {
      (read(verb, "operation") == Operation.REFUSE ? refused : served)
          .add((String) read(verb, "word"));
    }
    var opcodes = new StringBuilder(tableHead("Binary command", "Opcode", "Quiet form"));
    for (Object opcode : constantsOf("io.santoku.memcached.binary.Opcode")) {
      String loud = code("0x%02x".formatted((Number) read(opcode, "code")));
      String quiet = code("0x%02x".formatted((Number) read(opcode, "quietCode")));
      opcodes.append(
          row(lowerCase(opcode).replace('_', ' '), loud, quiet.equals(loud) ? "" : quiet));
    }
    return heading(2, "Memcached")
        + paragraph("[Memcached clients](memcached.md) gives their limits and permissions.")
        + paragraph("Text and meta commands: " + codeList(served.build().sorted()) + ".")
        + paragraph("Always refused: " + codeList(refused.build().sorted()) + ".")
        + opcodes;
  }

  private static String tarantool() {
    return heading(2, "Tarantool")
        + paragraph("[Tarantool clients](tarantool.md#the-protocol) says how each is run.")
        + tableHead("Request", "Code")
        + Stream.of(RequestType.values())
            .map(type -> row(code(type.name()), Integer.toString(type.code())))
            .collect(joining());
  }

  /// Memcached's tables are private to its parsers.
  private static Object[] constantsOf(String enumName) throws ClassNotFoundException {
    return Class.forName(enumName).getEnumConstants();
  }

  private static Object read(Object constant, String fieldName)
      throws ReflectiveOperationException {
    Field field = constant.getClass().getDeclaredField(fieldName);
    field.setAccessible(true);
    return field.get(constant);
  }

  private static String lowerCase(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT);
  }
}
