package io.santoku.server;

import static io.santoku.server.config.AccessSettings.ACLFILE;
import static io.santoku.server.config.AccessSettings.ACLLOG_MAX_LEN;
import static io.santoku.server.config.AccessSettings.ACL_PUBSUB_DEFAULT;
import static io.santoku.server.config.AccessSettings.RENAME_COMMAND;
import static io.santoku.server.config.AccessSettings.USER;
import static io.santoku.server.config.SettingCatalog.REQUIREPASS;

import io.santoku.engine.durability.Failures;
import io.santoku.network.user.Users;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.acl.Acl;
import io.santoku.redis.acl.Roster;
import io.santoku.redis.acl.RuleException;
import io.santoku.redis.command.CommandTable;
import io.santoku.server.config.Directive;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Turns the settings into commands' names and into users. A fault is a [SettingException].
final class Access {
  private Access() {}

  static CommandTable commands(Settings settings) {
    CommandTable table = RedisDoor.COMMANDS;
    for (Directive line : settings.get(RENAME_COMMAND)) {
      if (line.words().size() != 2) {
        throw fault(line, "expected a command and its new name, or \"\" to remove it");
      }
      try {
        table = table.renamed(line.words().getFirst(), line.words().getLast());
      } catch (IllegalArgumentException refused) {
        throw fault(line, String.valueOf(refused.getMessage()));
      }
    }
    return table;
  }

  static void setUpUsers(Settings settings, Users users, Acl acl) {
    settings.follow(REQUIREPASS, password -> users.setDefaultPassword(password.bytes()));
    settings.follow(
        ACL_PUBSUB_DEFAULT, value -> acl.setAllChannelsByDefault(value.equals("allchannels")));
    settings.follow(ACLLOG_MAX_LEN, acl::setMaxLogLength);

    List<Directive> lines = settings.get(USER);
    Optional<Path> file = settings.locate(ACLFILE);
    if (file.isEmpty()) {
      define(lines, acl);
    } else if (lines.isEmpty()) {
      load(file.get(), acl);
    } else {
      throw fault(lines.getFirst(), "users are defined either here or in aclfile, not in both");
    }
  }

  private static void define(List<Directive> lines, Acl acl) {
    Roster roster = acl.newRoster();
    for (Directive line : lines) {
      try {
        roster.define(line.words());
      } catch (RuleException refused) {
        throw fault(line, refused.reason());
      }
    }
    acl.adopt(roster);
  }

  private static void load(Path file, Acl acl) {
    try {
      acl.useFile(file);
    } catch (IOException e) {
      throw new SettingException("aclfile", "cannot be read: " + Failures.describe(e));
    } catch (RuleException refused) {
      throw new SettingException("aclfile", refused.reason());
    }
  }

  private static SettingException fault(Directive line, String cause) {
    return new SettingException(line.origin(), line.name() + ": " + cause);
  }
}
