package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.redis.command.Configuration.RefusedException;
import io.santoku.server.CommandLine;
import io.santoku.server.config.ConfigProbe;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Text that is taken as a configuration file, as a command line with an argument on each line, and
/// as a name and a value for `CONFIG SET`. No server starts, and no file is read: `include` is left
/// out, and `dir` is overruled.
final class ConfigTarget implements FuzzTarget {
  private static final String DIRECTORY = System.getProperty("java.io.tmpdir");

  @Override
  public List<byte[]> seeds() {
    var seeds = new ArrayList<>(ConfigProbe.defaultLines());
    seeds.addAll(
        List.of(
            "\357\273\277# Comment\r\nsave 1 2\rsave '3' \"\\x34\"\n",
            "user u on >p ~k*\nrename-command a b\ndb-durable 1 no\ndb-maxmemory 1 1mb",
            "bind 127.0.0.1 -::1\nclient-output-buffer-limit normal 1gb 1k 5",
            "cluster-enabled yes\nraft-port 1\nraft-members a:1 [::1]:2\nreplicaof a 1",
            "port\n1\n--save\n--maxmemory 1mb\n-\n--bind\na\nb"));
    var all = new ArrayList<>(seeds.stream().map(Conversation::bytes).toList());
    all.add("port 1\n".getBytes(UTF_16));
    return all;
  }

  @Override
  public List<String> words() {
    return List.of("\"\"", "\\x", "gb", "-1", "2147483648", "9223372036854775807", "\n--");
  }

  @Override
  public void run(byte[] input) {
    loadAsFile(input);
    parseAsCommandLine("--" + new String(input, UTF_8));
    String[] nameAndValue = Conversation.text(input).split(" ", 2);
    if (nameAndValue.length == 2) {
      setAsClient(nameAndValue[0], nameAndValue[1]);
    }
  }

  private static void loadAsFile(byte[] file) {
    try {
      if (!ConfigProbe.fileHasInclude(file)) {
        var builder = Settings.builder().load(new ByteArrayInputStream(file), "file");
        ConfigProbe.assertCanBeRewritten(builder.set("dir", DIRECTORY).build());
      }
    } catch (SettingException _) {
      // Refused.
    }
  }

  private static void parseAsCommandLine(String text) {
    var arguments = new ArrayList<>(text.lines().toList());
    // Twice, since the first may be taken for the value of an option before it.
    arguments.addAll(List.of("--dir", DIRECTORY, "--dir", DIRECTORY));
    try {
      if (arguments.stream()
          .noneMatch(
              each -> each.startsWith("--") && ConfigProbe.optionIsInclude(each.substring(2)))) {
        CommandLine.parse(arguments.toArray(String[]::new), InputStream.nullInputStream());
      }
    } catch (SettingException _) {
      // Refused.
    }
  }

  /// Nothing follows these settings, so a change has no effect.
  private static void setAsClient(String name, String value) {
    Settings settings = Settings.builder().build();
    try {
      settings.asConfiguration().set(List.of(Map.entry(name, value)));
      ConfigProbe.assertCanBeRewritten(settings);
    } catch (RefusedException _) {
      // Refused.
    }
  }
}
