package io.santoku.redis.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.redis.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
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

  /// A crash leaves the old file or the new one, whole. It keeps the old one's permissions.
  static void write(Path file, List<String> lines) throws IOException {
    var bytes = ByteBuffer.wrap((String.join("\n", lines) + "\n").getBytes(ISO_8859_1));
    if (bytes.remaining() > MAX_BYTES) {
      throw tooLong();
    }
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path directory = target.resolveSibling(".");
    Path draft = Files.createTempFile(directory, "users-", ".tmp");
    try {
      try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }
        channel.force(true);
      }
      boolean isPosix = Files.getFileAttributeView(draft, PosixFileAttributeView.class) != null;
      if (isPosix && Files.exists(target)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      if (isPosix) {
        try (var channel = FileChannel.open(directory)) {
          channel.force(true);
        }
      }
    } finally {
      Files.deleteIfExists(draft);
    }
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
