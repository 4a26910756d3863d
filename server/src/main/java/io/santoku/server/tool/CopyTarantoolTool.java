package io.santoku.server.tool;

import io.santoku.tarantool.client.IprotoClient;
import io.santoku.tarantool.client.SpaceCopier;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// `santoku copy-tarantool`: connects to two servers for a [SpaceCopier].
final class CopyTarantoolTool extends Tool {
  static final String NAME = "copy-tarantool";
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(?<user>[^:@]+)@)?(?:(?<host>[^@]+):)?(?<port>[0-9]{1,5})");

  private static final String HELP =
      """
      Usage: santoku copy-tarantool --from [USER@][HOST:]PORT --to [USER@][HOST:]PORT

      Copies the spaces, indexes, sequences and tuples of a running Tarantool into a
      running Santoku that has none. Users and grants are not copied. Stop writing to
      Tarantool first: the copy is not of one moment.

        --from  Tarantool. Its user must be able to read the universe; for exact
                sequences, also to write and execute. Put any password in
                TARANTOOL_PASSWORD.
        --to    Santoku's tarantool-port. Its user must be admin or have the role
                super. Put any password in SANTOKU_PASSWORD.

      The user is guest and the host 127.0.0.1, unless they are given.

      Exit status: 0 if the copy is complete, 1 if not, 2 for wrong arguments.
      """;

  private record Address(@Nullable String user, InetSocketAddress socket) {
    void logIn(IprotoClient client, Console console, String passwordVariable) throws IOException {
      if (user != null) {
        client.logIn(user, console.environment().getOrDefault(passwordVariable, ""));
      }
    }
  }

  CopyTarantoolTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var arguments = Arguments.parse(words, List.of(), List.of("--from", "--to"));
    Address from = address(arguments, "--from");
    Address to = address(arguments, "--to");
    try (var source = new IprotoClient(from.socket);
        var target = new IprotoClient(to.socket)) {
      from.logIn(source, console, "TARANTOOL_PASSWORD");
      to.logIn(target, console, "SANTOKU_PASSWORD");
      new SpaceCopier(source, target, console.out()::println).copy();
      console.out().println("Copied " + source + " to " + target + ".");
    }
    return SUCCESS;
  }

  private static Address address(Arguments arguments, String option) throws UsageException {
    Matcher parts = ADDRESS.matcher(arguments.options().getOrDefault(option, ""));
    int port = parts.matches() ? Integer.parseInt(parts.group("port")) : 0;
    if (port < 1 || port > 65_535) {
      throw new UsageException(option + " must be given, as [USER@][HOST:]PORT");
    }
    String host = Objects.requireNonNullElse(parts.group("host"), "127.0.0.1");
    return new Address(parts.group("user"), new InetSocketAddress(host, port));
  }
}
