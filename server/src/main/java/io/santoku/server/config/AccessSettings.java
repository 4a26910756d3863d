package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The settings that say who may run what.
public final class AccessSettings {
  public static final Setting<List<Directive>> USER =
      declare("user", new RepeatedType(), "")
          .hiddenFromClients()
          .applied("A user's name and rules, as for ACL SETUSER");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> ACLFILE =
      declare("aclfile", optionalFile(), "")
          .startupOnly()
          .applied(
              "File of user lines, read at start-up and by ACL LOAD, and written by ACL"
                  + " SAVE. Not together with user");

  public static final Setting<String> ACL_PUBSUB_DEFAULT =
      declare("acl-pubsub-default", oneOf("allchannels", "resetchannels"), "resetchannels")
          .applied("The channels that a new user or selector starts with: all, or none");

  public static final Setting<Long> ACLLOG_MAX_LEN =
      declare("acllog-max-len", longInteger(0, Long.MAX_VALUE), "128")
          .applied("Entries that ACL LOG keeps");

  public static final Setting<List<Directive>> RENAME_COMMAND =
      declare("rename-command", new RepeatedType(), "")
          .hiddenFromClients()
          .applied("A command and the name that clients must use for it, or \"\" to remove it");

  public static final List<Setting<?>> ALL =
      List.of(USER, ACLFILE, ACL_PUBSUB_DEFAULT, ACLLOG_MAX_LEN, RENAME_COMMAND);

  private AccessSettings() {}
}
