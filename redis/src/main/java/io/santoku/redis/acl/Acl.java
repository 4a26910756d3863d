package io.santoku.redis.acl;

import io.santoku.engine.Store;
import io.santoku.network.Connection;
import io.santoku.network.Endpoints;
import io.santoku.network.Network;
import io.santoku.network.user.Profile;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import io.santoku.redis.admin.Clients;
import io.santoku.redis.command.AccessControl;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.pubsub.Subscriber;
import io.santoku.sql.run.Clearance;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The server's users as this door edits and enforces them. Thread-safe.
public final class Acl implements AccessControl {
  private final CommandTable table;
  private final Network network;
  private final Users users;
  private final InstantSource clock;
  private final DenialLog log = new DenialLog();

  /// By name, worked out when first needed after a change.
  private final Map<String, Permissions> permissions = new ConcurrentHashMap<>();

  private volatile Profile blank = Profile.closed(false);
  private volatile @Nullable Path file;
  private volatile @Nullable SharedUsers shared;

  public Acl(CommandTable table, Network network, InstantSource clock) {
    this.table = table;
    this.network = network;
    this.users = network.users();
    this.clock = clock;
  }

  @Override
  public @Nullable Denial check(Client client, KnownCommand known, Request request) {
    return permissionsOf(client.user()).check(known, request);
  }

  @Override
  public boolean allowsReadingAnyKey(Client client, KnownCommand known, Request request) {
    return permissionsOf(client.user()).allowReadingAnyKey(known, request);
  }

  @Override
  public Clearance clearanceOf(User user) {
    return new TableClearance(user.name(), user.isUnrestricted(), permissionsOf(user).grants());
  }

  @Override
  public void log(Client client, Denial denial, Denial.Context context) {
    String label =
        switch (context) {
          case TOPLEVEL -> "toplevel";
          case MULTI, EXEC -> "multi";
          case LUA -> "lua";
        };
    log.add(denial, label, Clients.describe(client).stripTrailing(), clock.millis());
  }

  /// For a protocol whose callers are not clients of the server.
  public void logFailedLogin(Endpoints caller, String name, String protocol) {
    try (var counters = network.counters().newLocal()) {
      counters.increment(Denial.Reason.AUTH.counter());
    }
    log.add(
        Denial.ofLogin(name, "AUTH"),
        "toplevel",
        "addr=" + caller.remote() + " laddr=" + caller.local() + " lib-name=" + protocol,
        clock.millis());
  }

  /// Whether new users and selectors start with every channel, or with none.
  public void setAllChannelsByDefault(boolean allChannels) {
    blank = Profile.closed(allChannels);
  }

  public void setMaxLogLength(long entries) {
    log.setMaxLength(entries);
  }

  /// Loads the users from a file, which `ACL LOAD` and `ACL SAVE` use from then on.
  public void useFile(Path path) throws IOException {
    load(path, null);
    file = path;
  }

  /// For a member of a replica set, once the configuration has defined its users. It blocks.
  public void shareThrough(Store store) {
    var made = new SharedUsers(this, store, network);
    shared = made;
    made.start();
  }

  @Override
  public void changeUsers(Call call, Runnable change) {
    SharedUsers everywhere = shared;
    if (everywhere != null) {
      everywhere.change(call.transaction(), change);
    } else {
      change.run();
    }
  }

  public Roster newRoster() {
    return new Roster(table, blank);
  }

  /// Makes these the only users. It is for start-up, and drops no client.
  public void adopt(Roster roster) {
    users.replaceAll(roster.profiles());
  }

  @Override
  public List<String> configurationLines() {
    return file != null || users.areAsAtFirst() ? List.of() : definitions();
  }

  @Override
  public boolean isDefinedAs(List<String> nameAndRules) {
    Roster roster = newRoster();
    try {
      roster.define(nameAndRules);
    } catch (RuleException _) {
      return false;
    }
    return users.include(roster.profiles());
  }

  @Nullable Path file() {
    return file;
  }

  DenialLog denials() {
    return log;
  }

  List<String> lines() {
    return users.all().stream().map(RuleText::line).toList();
  }

  Permissions permissionsOf(User user) {
    Permissions known = permissions.get(user.name());
    if (known == null || !known.areCurrentFor(user)) {
      known = new Permissions(table, user);
      permissions.put(user.name(), known);
    }
    return known;
  }

  /// Applies all of the rules, or throws a [RuleException].
  void setUser(String name, List<String> rules, Client caller) {
    users.change(Roster.checkName(name), old -> ProfileEditor.edit(table, blank, old, rules));
    dropDispossessed(caller);
  }

  int removeUsers(List<String> names, Client caller) {
    int removed = 0;
    for (String name : names) {
      removed += users.remove(name) ? 1 : 0;
      permissions.remove(name);
    }
    dropDispossessed(caller);
    return removed;
  }

  /// Loads and saves take turns, so that the file always ends up with the latest save.
  synchronized void load(Path path, @Nullable Client caller) throws IOException {
    Roster roster = newRoster();
    AclFile.read(path, roster);
    adopt(roster);
    permissions.clear();
    dropDispossessed(caller);
  }

  /// Makes these the only defined users, and drops the clients of any other.
  public void restore(Map<String, Profile> definitions) {
    users.restore(definitions);
    permissions.clear();
    dropDispossessed(null);
  }

  synchronized void save(Path path) throws IOException {
    AclFile.write(path, definitions());
  }

  /// Whether the client's user is gone, or may no longer hear one of its channels.
  boolean isDispossessed(Client client) {
    User user = client.user();
    Subscriber subscriber = client.subscriber();
    return user.isRemoved()
        || (subscriber != null
            && !user.isUnrestricted()
            && !permissionsOf(user).allowAllOf(subscriber));
  }

  private List<String> definitions() {
    return users.defined().stream().map(RuleText::line).toList();
  }

  /// The caller is spared, to be given its reply first.
  private void dropDispossessed(@Nullable Client caller) {
    for (Connection connection : network.connections()) {
      Client client = Client.of(connection);
      if (client != null && !client.equals(caller) && isDispossessed(client)) {
        connection.kill();
      }
    }
  }
}
