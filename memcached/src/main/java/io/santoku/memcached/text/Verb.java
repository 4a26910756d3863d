package io.santoku.memcached.text;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Operation;
import org.jspecify.annotations.Nullable;

/// The first word of a command line, and how many words such a line may have.
enum Verb {
  // The commonest come first, as they are tried in order.
  GET("get", Operation.GET, 2),
  SET("set", Operation.SET, 5, 6),
  META_GET("mg", Operation.GET, 2),
  META_SET("ms", Operation.SET, 2),
  GETS("gets", Operation.GET, 2),
  DELETE("delete", Operation.DELETE, 2, 4),
  ADD("add", Operation.ADD, 5, 6),
  CAS("cas", Operation.SET, 6, 7),
  INCR("incr", Operation.INCREMENT, 3, 4),
  DECR("decr", Operation.DECREMENT, 3, 4),
  TOUCH("touch", Operation.TOUCH, 3, 4),
  META_NO_OP("mn", Operation.NO_OP, 1),
  META_DELETE("md", Operation.DELETE, 2),
  META_ARITHMETIC("ma", Operation.INCREMENT, 2),
  GAT("gat", Operation.GET, 2),
  GATS("gats", Operation.GET, 2),
  REPLACE("replace", Operation.REPLACE, 5, 6),
  APPEND("append", Operation.APPEND, 5, 6),
  PREPEND("prepend", Operation.PREPEND, 5, 6),
  META_DEBUG("me", Operation.INSPECT, 1),
  VERSION("version", Operation.VERSION, 1),
  STATS("stats", Operation.STATS, 1, Line.MAX_WORDS),
  FLUSH_ALL("flush_all", Operation.FLUSH, 1, 3),
  VERBOSITY("verbosity", Operation.VERBOSITY, 2, 3),
  QUIT("quit", Operation.QUIT, 1),
  // These control Memcached's own machinery.
  CACHE_MEMLIMIT("cache_memlimit"),
  EXTSTORE("extstore"),
  LRU("lru"),
  LRU_CRAWLER("lru_crawler"),
  REFRESH_CERTS("refresh_certs"),
  SHUTDOWN("shutdown"),
  SLABS("slabs"),
  WATCH("watch");

  private static final Verb[] ALL = values();

  final String word;
  final Operation operation;

  /// The word's first eight bytes, as [Memory#getWord] gives them.
  private final long start;

  private final int length;
  private final int minWords;
  private final int maxWords;

  Verb(String word) {
    this(word, Operation.REFUSE, 1);
  }

  Verb(String word, Operation operation, int minWords) {
    this(word, operation, minWords, Integer.MAX_VALUE);
  }

  Verb(String word, Operation operation, int minWords, int maxWords) {
    this.word = word;
    this.start = Phrase.of(word).head();
    this.length = word.length();
    this.operation = operation;
    this.minWords = minWords;
    this.maxWords = maxWords;
  }

  /// Null if there is no such command, or none with that many words.
  static @Nullable Verb of(Line line) {
    if (line.count() > 0) {
      long start = Memory.getWord(line.start(0), line.length(0));
      for (Verb verb : ALL) {
        if (verb.start == start && verb.isFirstWordOf(line)) {
          return line.count() >= verb.minWords && line.count() <= verb.maxWords ? verb : null;
        }
      }
    }
    return null;
  }

  boolean listsKeys() {
    return operation == Operation.GET && this != META_GET;
  }

  /// For a line whose first word has the same start.
  private boolean isFirstWordOf(Line line) {
    return length <= Long.BYTES ? line.length(0) == length : line.is(0, word);
  }
}
