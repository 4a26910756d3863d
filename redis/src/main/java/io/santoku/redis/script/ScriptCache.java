package io.santoku.redis.script;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.command.ScriptWatch.Kind;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The scripts that clients have sent, by digest, and their interpreter.
///
/// Those that came by `SCRIPT LOAD` stay until a flush, in a cluster as [ClusterCode]. Of those
/// that came only by `EVAL`, the most recently used do, as some clients make a new script for every
/// call.
final class ScriptCache implements AutoCloseable {
  private static final int MAX_UNLOADED = 500;

  /// About what a script takes beyond its text.
  private static final int SCRIPT_BYTES = 600;

  private static final class Script {
    final String digest;
    final long textHash;
    final Source source;
    final @Nullable Set<ScriptFlag> flags;

    /// Null until the present interpreter has compiled it.
    @Nullable Program program;

    Script(String digest, long textHash, Source source, @Nullable Set<ScriptFlag> flags) {
      this.digest = digest;
      this.textHash = textHash;
      this.source = source;
      this.flags = flags;
    }
  }

  private final Call call;
  private final ScriptFacts facts;
  private final Map<String, Script> byDigest = new HashMap<>();

  /// Spares `EVAL` the digest, which takes longer than most scripts.
  private final Map<Long, Script> byTextHash = new HashMap<>();

  /// The least recently used first.
  private final SequencedSet<Script> unloaded = new LinkedHashSet<>();

  private @Nullable LuaRuntime runtime;
  private @Nullable Script lastRun;
  private long knownFlushes;

  private ScriptCache(Call call) {
    this.call = call;
    this.facts = call.server().scriptFacts();
  }

  static ScriptCache of(Call call) {
    ScriptCache cache = call.local(ScriptCache.class, ScriptCache::new);
    long flushes = cache.facts.scriptFlushes.get();
    if (flushes != cache.knownFlushes) {
      cache.knownFlushes = flushes;
      cache.close();
    }
    return cache;
  }

  boolean has(String digest) {
    if (byDigest.containsKey(digest)) {
      return true;
    }
    ClusterCode cluster = ClusterCode.of(call);
    Optional<byte[]> text = cluster == null ? Optional.empty() : cluster.script(digest);
    text.ifPresent(bytes -> findOrAdd(call.offHeap(bytes)));
    return text.isPresent();
  }

  /// Returns the digest.
  String load(Slice text) {
    Script script = findOrAdd(text);
    ClusterCode cluster = ClusterCode.of(call);
    if (cluster == null) {
      unloaded.remove(script);
    } else {
      cluster.addScript(script.digest, text);
    }
    return script.digest;
  }

  void flush() {
    ClusterCode cluster = ClusterCode.of(call);
    if (cluster != null) {
      cluster.flushScripts();
    }
    close();
  }

  /// Runs the script whose text is a request's second word.
  void run(Request request, int keyCount, boolean isReadOnly) {
    run(findOrAdd(request.slice(1)), request, keyCount, isReadOnly);
  }

  void run(String digest, Request request, int keyCount, boolean isReadOnly) {
    run(Objects.requireNonNull(byDigest.get(digest)), request, keyCount, isReadOnly);
  }

  /// Forgets every script.
  @Override
  public void close() {
    closeRuntime();
    List.copyOf(byDigest.values()).forEach(this::remove);
  }

  private void run(Script script, Request request, int keyCount, boolean isReadOnly) {
    if (!script.equals(lastRun) && unloaded.contains(script)) {
      unloaded.addLast(script);
    }
    lastRun = script;
    try {
      Program program = compiled(script);
      runtime().run(program, request, keyCount, isReadOnly);
    } finally {
      closeRuntimeIfSpent();
    }
  }

  private Script findOrAdd(Slice text) {
    if (lastRun != null && lastRun.source.is(text.address(), text.length())) {
      return lastRun;
    }
    long hash = call.server().store().hash(text.address(), text.length());
    Script script = byTextHash.get(hash);
    if (script != null && script.source.is(text.address(), text.length())) {
      return script;
    }
    String digest = Source.sha1(text);
    script = byDigest.get(digest);
    return script != null ? script : add(digest, hash, text);
  }

  private Script add(String digest, long hash, Slice text) {
    Set<ScriptFlag> flags = Shebang.flagsOf(text.address(), text.length());
    long bytes = SCRIPT_BYTES + (long) text.length();
    while (!unloaded.isEmpty()
        && (unloaded.size() >= MAX_UNLOADED || facts.sourceBytes + bytes > facts.maxBytes)) {
      remove(unloaded.getFirst());
    }
    if (facts.sourceBytes + bytes > facts.maxBytes) {
      throw new ErrorReply("OOM the loaded scripts have reached 'lua-memory-limit'");
    }
    var script = new Script(digest, hash, new Source(call.workspace().allocator(), text), flags);
    byDigest.put(digest, script);
    byTextHash.put(hash, script);
    unloaded.add(script);
    count(bytes);
    try {
      if (compiled(script).has(ScriptFlag.NO_WRITES)) {
        facts.readOnlyScripts.add(digest);
      }
      return script;
    } catch (ErrorReply wrong) {
      remove(script);
      closeRuntimeIfSpent();
      throw wrong;
    }
  }

  private void remove(Script script) {
    lastRun = null;
    byDigest.remove(script.digest);
    byTextHash.remove(script.textHash, script);
    unloaded.remove(script);
    facts.readOnlyScripts.remove(script.digest);
    count(-(SCRIPT_BYTES + (long) script.source.length()));
    if (script.program != null) {
      runtime().stack().forget(script.program.function());
    }
    script.source.close();
  }

  private void count(long addedBytes) {
    long bytes = facts.sourceBytes + addedBytes;
    facts.sourceBytes = bytes;
    facts.scriptCount = byDigest.size();
  }

  private Program compiled(Script script) {
    if (script.program == null) {
      int function =
          runtime().compile(script.source, "ERR Error compiling script (new function): ");
      script.program = new Program(script.digest, script.source, script.flags, function);
    }
    return script.program;
  }

  private LuaRuntime runtime() {
    if (runtime == null) {
      runtime = new LuaRuntime(call, Kind.SCRIPT, facts.scriptInterpreterBytes);
    }
    return runtime;
  }

  private void closeRuntimeIfSpent() {
    if (runtime != null && runtime.isSpent()) {
      closeRuntime();
    }
  }

  private void closeRuntime() {
    if (runtime != null) {
      runtime.close();
      runtime = null;
      byDigest.values().forEach(script -> script.program = null);
    }
  }
}
