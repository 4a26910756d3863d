package io.santoku.redis.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.disk.AtomicFile;
import io.santoku.redis.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Redis's ACL file: a line of `user name rule...` for each user, with no quoting.
final class AclFile {
  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_FAULTS_REPORTED = 10;

  private AclFile() {}

  /// Throws a [RuleException] that lists the faulty lines, if there are any.
  static void read(Path file, Roster roster) throws IOException {
    List<String> lines = readText(file).lines().toList();
    var faults = new ArrayList<String>();
    for (int i = 0; i < lines.size() && faults.size() < MAX_FAULTS_REPORTED; i++) {
      List<String> words = Words.unquoted(lines.get(i));
      if (words.isEmpty() || words.getFirst().startsWith("#")) {
        continue;
      }
      String place = file + ":" + (i + 1);
      if (words.size() < 2 || !words.getFirst().equals("user")) {
        faults.add(place + " should start with user keyword followed by the username.");
        continue;
      }
      try {
        roster.define(words.subList(1, words.size()));
      } catch (RuleException fault) {
        faults.add(place + ": " + fault.reason() + ".");
      }
    }
    if (!faults.isEmpty()) {
      throw new RuleException(String.join(" ", faults));
    }
  }

  static void write(Path file, List<String> lines) throws IOException {
    byte[] bytes = (String.join("\n", lines) + "\n").getBytes(ISO_8859_1);
    if (bytes.length > MAX_BYTES) {
      throw tooLong();
    }
    AtomicFile.replace(file, bytes);
  }

  private static String readText(Path file) throws IOException {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw tooLong();
      }
      return new String(bytes, ISO_8859_1);
    }
  }

  private static IOException tooLong() {
    return new IOException("an ACL file may hold at most " + MAX_BYTES + " bytes");
  }
}
