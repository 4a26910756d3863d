package io.santoku.redis.acl;

import static io.santoku.redis.acl.AclFamily.acl;
import static io.santoku.redis.acl.AclFamily.administration;

import io.santoku.engine.durability.Failures;
import io.santoku.network.user.Profile;
import io.santoku.network.user.Selector;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/// `ACL`: defining, listing and storing users.
final class UserCommands {
  /// Bounds the heap that one request can take.
  private static final int MAX_REQUEST_BYTES = 1 << 20;

  private UserCommands() {}

  static List<Command> all() {
    return List.of(
        administration("SETUSER username [rule...]", -3, "Creates or changes a user.")
            .changesUsers(_ -> true)
            .handledBy(UserCommands::setUser),
        administration("GETUSER username", 3, "Describes a user.").handledBy(UserCommands::getUser),
        administration("DELUSER username...", -3, "Removes users, and closes their connections.")
            .changesUsers(_ -> true)
            .handledBy(UserCommands::deleteUsers),
        administration("USERS", 2, "Names the users.")
            .handledBy((call, _, reply) ->
                AclFamily.replyAll(users(call).all().stream().map(User::name).toList(), reply)),
        administration("LIST", 2, "Returns the rules that define each user.")
            .handledBy((call, _, reply) -> AclFamily.replyAll(acl(call).lines(), reply)),
        administration("LOAD", 2, "Replaces the users with those of the ACL file.")
            .changesUsers(_ -> true)
            .handledBy(UserCommands::load),
        administration("SAVE", 2, "Writes the users to the ACL file.")
            .handledBy(UserCommands::save));
  }

  private static void setUser(Call call, Request arguments, Reply reply) {
    List<String> words = words(arguments);
    String name = words.removeFirst();
    try {
      acl(call).changeUsers(call, () -> acl(call).setUser(name, words, call.client()));
    } catch (RuleException fault) {
      throw new ErrorReply("ERR " + fault.getMessage());
    }
    reply.ok();
    leaveIfDispossessed(acl(call), call.client());
  }

  private static void deleteUsers(Call call, Request arguments, Reply reply) {
    List<String> names = words(arguments);
    if (names.contains(Users.DEFAULT_USER)) {
      throw new ErrorReply("ERR The 'default' user cannot be removed");
    }
    if (names.stream().anyMatch(users(call)::isKept)) {
      throw new ErrorReply("ERR A user made by box.schema.user.create must be dropped there");
    }
    var removed = new AtomicInteger();
    acl(call).changeUsers(call, () -> removed.set(acl(call).removeUsers(names, call.client())));
    reply.integer(removed.get());
    leaveIfDispossessed(acl(call), call.client());
  }

  private static void getUser(Call call, Request arguments, Reply reply) {
    User user = users(call).find(words(arguments).getFirst());
    if (user == null) {
      reply.nil();
      return;
    }
    Profile profile = user.profile();
    List<Selector> selectors = profile.selectors();
    List<String> flags = RuleText.flags(profile);
    reply.map(6);
    reply.bulk("flags");
    reply.set(flags.size());
    flags.forEach(reply::bulk);
    reply.bulk("passwords");
    reply.array(profile.passwords().size());
    profile.passwords().forEach(password -> reply.bulk(password.sha256Hex()));
    replyFields(selectors.getFirst(), reply);
    reply.bulk("selectors");
    reply.array(selectors.size() - 1L);
    for (Selector extra : selectors.subList(1, selectors.size())) {
      reply.map(3);
      replyFields(extra, reply);
    }
  }

  private static void replyFields(Selector selector, Reply reply) {
    reply.field("commands", RuleText.commands(selector));
    reply.field("keys", RuleText.keys(selector));
    reply.field("channels", RuleText.channels(selector));
  }

  private static void load(Call call, Request arguments, Reply reply) {
    Acl acl = acl(call);
    Client client = call.client();
    Path file = fileOf(acl);
    Runnable load =
        () -> {
          try {
            acl.load(file, client);
          } catch (IOException e) {
            throw new ErrorReply(
                "ERR Error loading ACLs from '" + file + "': " + Failures.describe(e));
          } catch (RuleException faults) {
            throw new ErrorReply(
                "ERR "
                    + faults.reason()
                    + " WARNING: ACL errors detected, no change to the previously active ACL rules was performed");
          }
        };
    offTheLoop(call, () -> acl.changeUsers(call, load));
  }

  private static void save(Call call, Request arguments, Reply reply) {
    Acl acl = acl(call);
    Path file = fileOf(acl);
    offTheLoop(
        call,
        () -> {
          try {
            acl.save(file);
          } catch (IOException e) {
            throw new ErrorReply(
                "ERR There was an error trying to save the ACLs: " + Failures.describe(e));
          }
        });
  }

  /// Does work that waits for the disk on a thread of its own, unless a transaction needs it now.
  private static void offTheLoop(Call call, Runnable work) {
    Acl acl = acl(call);
    Client client = call.client();
    Awaited.Answer answer =
        (failure, reply) -> {
          if (failure != null) {
            throw new ErrorReply("ERR " + failure);
          }
          reply.ok();
          leaveIfDispossessed(acl, client);
        };
    if (call.transaction().isRunning()) {
      work.run();
      answer.give(null, client.reply);
    } else {
      var done =
          CompletableFuture.runAsync(work, Thread.ofVirtual().name("santoku-acl-file")::start);
      call.await(new Awaited(done, answer));
    }
  }

  private static Path fileOf(Acl acl) {
    Path file = acl.file();
    if (file == null) {
      throw new ErrorReply(
          "ERR This Redis instance is not configured to use an ACL file. You may want to specify users via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a Redis configuration file set) in order to store users in the Redis configuration.");
    }
    return file;
  }

  private static void leaveIfDispossessed(Acl acl, Client caller) {
    if (acl.isDispossessed(caller)) {
      caller.connection.closeAfterReplies();
    }
  }

  private static Users users(Call call) {
    return call.server().network().users();
  }

  /// The arguments after the subcommand.
  private static List<String> words(Request arguments) {
    var words = new ArrayList<String>();
    long bytes = 0;
    for (int i = 2; i < arguments.count(); i++) {
      bytes += arguments.length(i) + 1L;
      if (bytes > MAX_REQUEST_BYTES) {
        throw new ErrorReply("ERR Names and rules cannot be longer than 1 MB in all");
      }
      words.add(arguments.text(i));
    }
    return words;
  }
}
