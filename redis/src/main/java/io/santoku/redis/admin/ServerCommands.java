package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_MULTI;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Host;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.router.Census;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Asking about the server as a whole, and stopping it.
public final class ServerCommands {
  public static final List<Command> ALL =
      List.of(
          SERVER
              .command("INFO [section...]", "Returns figures about the server.")
              .arity(-1)
              .flags(LOADING, STALE)
              .categories(Category.DANGEROUS)
              .handledBy(ServerCommands::info),
          SERVER
              .command("TIME", "Returns the server's time, in seconds and microseconds.")
              .arity(1)
              .flags(LOADING, STALE, FAST)
              .handledBy(ServerCommands::time),
          SERVER
              .command("LOLWUT [VERSION version]", "Draws a knife, and gives the server's version.")
              .arity(-1)
              .flags(READONLY, FAST)
              .handledBy(ServerCommands::draw),
          SERVER
              .command("DEBUG subcommand", "Is refused to every client.")
              .arity(-2)
              .flags(ADMIN, NOSCRIPT, LOADING, STALE)
              .traits(Trait.FORBIDDEN)
              .handledBy((_, _, _) -> {
                throw new AssertionError("DEBUG is never admitted");
              }),
          SERVER
              .command("SHUTDOWN [NOSAVE|SAVE] [NOW] [FORCE] [ABORT]", "Stops the server.")
              .arity(-1)
              .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
              .handledBy(ServerCommands::shutDown));

  private static final Set<String> SHUTDOWN_OPTIONS =
      Set.of("nosave", "save", "now", "force", "abort");

  private static final String KNIFE =
      """
         .-----------------------+==========.
       /                         |  o  o  o |
      '--------------------------+=========='

      """;

  private ServerCommands() {}

  private static void info(Call call, Request arguments, Reply reply) {
    var report = new InfoReport(call.client(), words(arguments));
    if (!report.needsFigures()) {
      reply.verbatim(report.render(null));
      return;
    }
    Census.take(
        call,
        figures -> reply.verbatim(report.render(figures)),
        reason -> {
          if (report.namesFigures()) {
            throw Census.refusal("INFO keyspace and memory", reason);
          }
          reply.verbatim(report.render(null));
        });
  }

  private static void time(Call call, Request arguments, Reply reply) {
    Instant now = call.server().store().clock().instant();
    reply.array(2);
    reply.bulk(Long.toString(now.getEpochSecond()));
    reply.bulk(Integer.toString(now.getNano() / 1000));
  }

  private static void draw(Call call, Request arguments, Reply reply) {
    if (arguments.isFollowed(1, "version") && !arguments.isInteger(2)) {
      throw ErrorReply.notAnInteger();
    }
    reply.verbatim(
        KNIFE
            + ("Santoku " + call.server().host().version())
            + (", Redis ver. " + ServerState.REDIS_VERSION + "\n"));
  }

  private static void shutDown(Call call, Request arguments, Reply reply) {
    Set<String> options = words(arguments);
    if (!SHUTDOWN_OPTIONS.containsAll(options)
        || options.containsAll(List.of("save", "nosave"))
        || (options.contains("abort") && options.size() > 1)) {
      throw ErrorReply.syntax();
    }
    if (options.contains("abort")) {
      throw new ErrorReply("ERR No shutdown in progress.");
    }
    ErrorReply busy = call.server().scriptWatch().busy();
    if (busy != null && !options.contains("nosave")) {
      throw busy;
    }
    Persistence durability = call.server().durability();
    DurabilityPolicy policy = durability.policy();
    var mode = ShutdownMode.of(options.contains("save"), options.contains("nosave"), policy);
    boolean dataIsAtRisk = !policy.logged() || durability.status().writeFailure() != null;
    Client client = call.client();
    Host host = call.server().host();
    if (mode != ShutdownMode.SAVE_ALL
        || !dataIsAtRisk
        || options.contains("force")
        || durability.store().isLoading()) {
      stop(client, host, mode);
      return;
    }
    // A server that cannot save stays up. Once stopped, it saves again only if more has changed.
    call.await(
        new Awaited(
            durability.snapshot(),
            (failure, _) -> {
              if (failure != null) {
                throw new ErrorReply("ERR Errors trying to SHUTDOWN. Check logs.");
              }
              stop(client, host, mode);
            }));
  }

  /// As in Redis, the closing of the connection is the reply.
  private static void stop(Client client, Host host, ShutdownMode mode) {
    client.connection.closeAfterReplies();
    host.shutDown(mode);
  }

  private static Set<String> words(Request arguments) {
    Set<String> words = new HashSet<>();
    for (int i = 1; i < arguments.count(); i++) {
      words.add(arguments.excerpt(i).toLowerCase(Locale.ROOT));
    }
    return words;
  }
}
