package io.santoku.server;

import io.santoku.server.config.Setting;
import io.santoku.server.config.SettingTopic;

/// What `--help` prints.
final class Help {
  private static final int WIDTH = 80;
  private static final String INDENT = "      ";

  private static final String USAGE =
      """
      Usage: santoku [config-file] [--name value ...] [-]
             santoku TOOL ...

        santoku
        santoku santoku.conf --port 7000 --maxmemory 2gb
        echo 'port 7000' | santoku -

      Names and file syntax are redis-server's. Options overrule the file, and - reads
      more settings from standard input. See docs/configuration.md.

        -h, --help
            Show this text
        -v, --version
            Show the version

      Tools, each with its own --help:

        sql [--port N] [-e STATEMENTS]
            Run SQL on a server, in a shell or from a pipe
        cluster status | add | drain | remove | copies ...
            Show and steer the rebalancing of a cluster
        check DIR
            Verify the snapshots and logs in a directory
        backup DEST (--port N | --unixsocket PATH | --dir DIR)
            Copy the data of a running server
        restore BACKUP DIR [--until TIME]
            Bring data back, if need be as it was at an earlier time
        import PATH --dir DIR
            Turn the RDB or AOF files of Redis or Valkey into a snapshot
        export DIR FILE [--rdb-version N]
            Write the data as an RDB file, for Redis or Valkey
        copy-tarantool --from ADDRESS --to ADDRESS
            Copy the spaces of a running Tarantool into a running server

      Settings, with their defaults (* marks those that CONFIG SET can change):
      """;

  private Help() {}

  static String text() {
    var help = new StringBuilder(USAGE);
    for (SettingTopic topic : SettingTopic.all()) {
      help.append('\n').append(topic.title()).append('\n');
      for (Setting<?> setting : topic.settings()) {
        help.append(setting.isChangeable() ? "* --" : "  --")
            .append(setting.name())
            .append(' ')
            .append(setting.defaultText().isEmpty() ? "\"\"" : setting.defaultText())
            .append('\n')
            .append(wrap(setting.summary() + ". Takes " + setting.describeValues() + "."));
      }
    }
    return help.toString();
  }

  private static String wrap(String paragraph) {
    return paragraph.replaceAll(
        "(\\S.{0," + (WIDTH - INDENT.length() - 1) + "})(?: |$)", INDENT + "$1\n");
  }
}
