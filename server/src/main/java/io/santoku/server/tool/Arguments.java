package io.santoku.server.tool;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/// A tool's words: paths in a fixed order, and among them options that each take one value.
record Arguments(List<Path> paths, Map<String, String> options) {
  static Arguments parse(List<String> words, List<String> pathNames, List<String> optionNames)
      throws UsageException {
    var paths = new ArrayList<Path>();
    var options = new HashMap<String, String>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (!word.startsWith("-")) {
        paths.add(toPath(word));
      } else if (!optionNames.contains(word)) {
        throw new UsageException("unknown option " + word);
      } else if (!rest.hasNext()) {
        throw new UsageException(word + " needs a value");
      } else if (options.put(word, rest.next()) != null) {
        throw new UsageException(word + " is given twice");
      }
    }
    if (paths.size() < pathNames.size()) {
      throw new UsageException(pathNames.get(paths.size()) + " is missing");
    }
    if (paths.size() > pathNames.size()) {
      throw new UsageException("unexpected argument " + paths.get(pathNames.size()));
    }
    return new Arguments(paths, options);
  }

  static Path toPath(String word) throws UsageException {
    if (word.isEmpty()) {
      // It would mean the current directory, and is likelier an unset shell variable.
      throw new UsageException("a path is empty");
    }
    try {
      return Path.of(word);
    } catch (InvalidPathException e) {
      throw new UsageException("a path is not usable: " + e.getReason());
    }
  }

  /// That of `--host` and `--port`, by default 6379 on this machine, or of `--unixsocket`.
  static SocketAddress toAddress(Map<String, String> options) throws UsageException, IOException {
    String socket = options.get("--unixsocket");
    String host = options.get("--host");
    if (socket == null) {
      int port = toPort(options.getOrDefault("--port", "6379"));
      return new InetSocketAddress(
          host == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(host), port);
    }
    if (host != null || options.containsKey("--port")) {
      throw new UsageException("--unixsocket goes with neither --host nor --port");
    }
    return UnixDomainSocketAddress.of(toPath(socket));
  }

  static int toPort(String word) throws UsageException {
    int number = word.matches("[0-9]{1,5}") ? Integer.parseInt(word) : 0;
    if (number < 1 || number > 65_535) {
      throw new UsageException("--port must be from 1 to 65535");
    }
    return number;
  }
}
