package io.santoku.redis.script;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.command.ScriptWatch.Kind;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.rdb.StoredLibraries;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The libraries of functions. Their code is a hash in the system database, by name, and so is
/// logged and saved like any data. It is loaded into an interpreter when first needed.
final class Libraries implements AutoCloseable {
  enum Policy {
    APPEND,
    REPLACE,
    FLUSH
  }

  private static final System.Logger LOG = System.getLogger(Libraries.class.getName());
  private static final byte[] KEY = StoredLibraries.KEY.getBytes(US_ASCII);

  private final Call call;
  private final ScriptFacts facts;
  private final Entry entry;
  private final HashValue stored;
  private final GrowableBuffer key;
  private final Map<String, Library> byName = new LinkedHashMap<>();
  private final Map<String, Program> functions = new HashMap<>();

  /// While it is null, nothing has been loaded.
  private @Nullable LuaRuntime runtime;

  /// The count of changes that what is loaded has kept up with.
  private long knownChanges;

  private Libraries(Call call) {
    this.call = call;
    this.facts = call.server().scriptFacts();
    this.entry = call.newHandle();
    this.stored = new HashValue(call.transaction());
    this.key = new GrowableBuffer(call.workspace().allocator());
    key.append(KEY);
  }

  static Libraries of(Call call) {
    return call.local(Libraries.class, Libraries::new);
  }

  Collection<Library> all() {
    loadStored();
    return byName.values();
  }

  @Nullable Program function(String lowerCaseName) {
    loadStored();
    Program known = functions.get(lowerCaseName);
    ClusterCode cluster = known == null ? ClusterCode.of(call) : null;
    if (cluster == null || !cluster.catchUp()) {
      return known;
    }
    loadStored();
    return functions.get(lowerCaseName);
  }

  /// Shows each library's code as it is stored, without running any.
  void forEachCode(Consumer<Slice> visitor) {
    if (facts.home != null) {
      Objects.requireNonNull(ClusterCode.of(call))
          .libraries()
          .forEach(code -> visitor.accept(call.offHeap(code)));
      return;
    }
    HashValue codes = open();
    for (boolean more = codes.first(); more; more = codes.next()) {
      visitor.accept(codes.value());
    }
  }

  void run(Program function, Request request, int keyCount, boolean isReadOnly) {
    try {
      Objects.requireNonNull(runtime).run(function, request, keyCount, isReadOnly);
    } finally {
      unloadIfSpent();
    }
  }

  /// Adds all of some libraries, or throws and adds none.
  void add(List<Slice> codes, Policy policy, boolean isRestored) {
    loadStored();
    LuaRuntime current = runtime();
    Set<String> names = codes.stream().map(Library::nameOf).collect(Collectors.toSet());
    Predicate<Library> stays = library -> policy != Policy.FLUSH && !names.contains(library.name());
    List<Library> kept = byName.values().stream().filter(stays).toList();
    long room = maxHeapBytes() - kept.stream().mapToLong(Library::heapBytes).sum();
    var added = new LinkedHashMap<String, Library>();
    try {
      for (Slice code : codes) {
        String name = Library.nameOf(code);
        if (added.containsKey(name) || (policy == Policy.APPEND && clashes(name, code))) {
          throw new ErrorReply(
              "ERR Library " + (isRestored ? name : "'" + name + "'") + " already exists");
        }
        Library library = Library.load(code, current, call.workspace().allocator(), room);
        added.put(name, library);
        room -= library.heapBytes();
      }
      List<Library> all = Stream.concat(kept.stream(), added.values().stream()).toList();
      checkDistinct(all);
      if (added.size() == 1 && policy != Policy.FLUSH) {
        put(all.getLast(), open());
      } else {
        storeOnly(all);
      }
      byName.values().stream().filter(stays.negate()).toList().forEach(this::forget);
    } catch (RuntimeException failure) {
      added.values().forEach(library -> library.release(current));
      unloadIfSpent();
      throw failure;
    }
    added.values().forEach(this::remember);
    countChange();
  }

  /// Returns whether there was such a library, or may have been.
  boolean delete(Slice name) {
    boolean found = open().remove(name, Cause.NONE);
    Library library = found ? byName.get(name.toString()) : null;
    if (library != null) {
      forget(library);
    }
    countChange();
    return found || isRepeatable();
  }

  void flush() {
    open().clear(Cause.NONE);
    unload();
    countChange();
  }

  @Override
  public void close() {
    unload();
    stored.close();
    key.close();
  }

  /// Also makes the reply wait until the libraries are safe in the log.
  private HashValue open() {
    if (facts.home != null) {
      throw ClusterCode.notWithKeys();
    }
    return stored.open(find());
  }

  /// A cluster's clients send each change to every node, so it comes here once for each.
  private boolean isRepeatable() {
    return call.server().store().shard() != null;
  }

  private boolean clashes(String name, Slice code) {
    Library present = byName.get(name);
    return present != null
        && !(isRepeatable() && present.source().is(code.address(), code.length()));
  }

  private Entry find() {
    long hash = call.server().store().hash(key.address(), key.length());
    return entry.find(Store.SYSTEM_DATABASE, key.address(), key.length(), hash);
  }

  /// In one change, so that running out of memory leaves what was stored as it was.
  private void storeOnly(List<Library> libraries) {
    try (HashValue draft = stored.draft()) {
      libraries.forEach(library -> put(library, draft));
      draft.storeAs(find(), Records.NO_DEADLINE, Cause.NONE);
    }
  }

  private void put(Library library, HashValue codes) {
    codes.put(
        call.offHeap(library.name().getBytes(US_ASCII)),
        library.source().text(),
        Records.NO_DEADLINE,
        Cause.NONE);
  }

  private void countChange() {
    if (facts.libraryChanges.getAndIncrement() == knownChanges) {
      knownChanges++;
    }
  }

  private void loadStored() {
    long changes = facts.libraryChanges.get();
    if (changes != knownChanges) {
      knownChanges = changes;
      unload();
    }
    if ((facts.home == null && open().isEmpty()) || runtime != null) {
      return;
    }
    LuaRuntime current = runtime();
    try {
      long[] room = {maxHeapBytes()};
      forEachCode(code -> {
        Library library = Library.load(code, current, call.workspace().allocator(), room[0]);
        remember(library);
        room[0] -= library.heapBytes();
      });
    } catch (MemoryExhaustedException full) {
      unload();
      throw full;
    } catch (ErrorReply failure) {
      unload();
      LOG.log(System.Logger.Level.WARNING, "A stored library of functions does not load");
      throw new ErrorReply(
          "ERR A stored library does not load; FUNCTION DUMP and DELETE still work: "
              + failure.text());
    }
  }

  private long maxHeapBytes() {
    return Math.min(facts.maxBytes, Runtime.getRuntime().maxMemory() / 4);
  }

  private static void checkDistinct(List<Library> libraries) {
    var keys = new HashSet<String>();
    for (Library library : libraries) {
      for (Library.Member member : library.functions()) {
        if (!keys.add(member.key())) {
          throw new ErrorReply("ERR Function " + member.program().name() + " already exists");
        }
      }
    }
  }

  private void remember(Library library) {
    byName.put(library.name(), library);
    for (Library.Member member : library.functions()) {
      functions.put(member.key(), member.program());
      if (member.program().has(ScriptFlag.NO_WRITES)) {
        facts.readOnlyFunctions.add(member.key());
      }
    }
    count();
  }

  private void forget(Library library) {
    byName.remove(library.name());
    for (Library.Member member : library.functions()) {
      functions.remove(member.key());
      facts.readOnlyFunctions.remove(member.key());
    }
    library.release(runtime());
    count();
  }

  private void count() {
    facts.libraryCount = byName.size();
    facts.functionCount = functions.size();
  }

  private LuaRuntime runtime() {
    if (runtime == null) {
      runtime = new LuaRuntime(call, Kind.FUNCTION, facts.functionInterpreterBytes);
    }
    return runtime;
  }

  private void unloadIfSpent() {
    if (runtime != null && runtime.isSpent()) {
      unload();
    }
  }

  private void unload() {
    List.copyOf(byName.values()).forEach(this::forget);
    if (runtime != null) {
      runtime.close();
      runtime = null;
    }
  }
}
