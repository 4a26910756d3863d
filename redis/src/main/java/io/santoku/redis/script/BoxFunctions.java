package io.santoku.redis.script;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.space.FieldDefinition;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceWriter;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.engine.tuple.TupleUpdate;
import io.santoku.lua.HostFunction;
import io.santoku.lua.LuaStack;
import io.santoku.lua.LuaType;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.sql.ScriptStatements;
import io.santoku.redis.sql.SpaceGate;
import io.santoku.redis.sql.SqlErrors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The host functions of `box.lua`. Those that use data take a space's id, and then an index's.
final class BoxFunctions {
  /// About what a tuple takes in Lua, beyond its MessagePack.
  private static final int TUPLE_BYTES = 64;

  private final Call call;
  private final CommandBridge bridge;
  private final TupleValues values;

  private @Nullable ScriptStatements statements;

  /// For the length of one call.
  private @Nullable Spaces entered;

  BoxFunctions(Call call, CommandBridge bridge, TupleValues values) {
    this.call = call;
    this.bridge = bridge;
    this.values = values;
  }

  Map<String, HostFunction> functions() {
    var functions = new HashMap<String, HostFunction>();
    functions.put("messages", _ -> values.pushMessages());
    functions.put("split", stack -> values.split(stack.byteArray(1)));
    functions.put(
        "text", stack -> give(stack, MessageReplies.textOf(new MessageReader(stack.byteArray(1)))));
    functions.put("parse_integer", BoxFunctions::parseInteger);
    functions.put("schema_version", stack -> give(stack, spaces().schema().version()));
    functions.put("describe", this::describe);
    functions.put(
        "get", stack -> give(stack, spaces().get(space(stack), index(stack), values.keyAt(3))));
    functions.put("select", this::select);
    functions.put("count", this::count);
    functions.put("len", this::size);
    functions.put(
        "insert",
        stack -> give(stack, writer(stack, true).insert(space(stack), values.tupleAt(2))));
    functions.put(
        "replace",
        stack -> give(stack, writer(stack, true).replace(space(stack), values.tupleAt(2))));
    functions.put(
        "delete",
        stack ->
            give(stack, writer(stack, false).delete(space(stack), index(stack), values.keyAt(3))));
    functions.put("update", this::update);
    functions.put("upsert", this::upsert);
    functions.put("execute", this::execute);
    functions.replaceAll((_, function) -> stack -> runOrRefuse(function, stack));
    return functions;
  }

  private int runOrRefuse(HostFunction function, LuaStack stack) {
    entered = null;
    try {
      return function.call(stack);
    } catch (BoxException refusal) {
      return bridge.runner.fail(stack, SqlErrors.replyTo(refusal).text());
    } catch (ErrorReply refusal) {
      return bridge.runner.fail(stack, refusal.text());
    } catch (MemoryExhaustedException full) {
      return bridge.runner.fail(stack, Call.outOfMemory(full).text());
    }
  }

  /// Takes a name or an id, and gives nothing if there is no such space.
  private int describe(LuaStack stack) {
    Schema schema = spaces().schema();
    String name = stack.type(1) == LuaType.STRING ? stack.unicode(1) : null;
    Space space =
        name == null
            ? schema.find((long) stack.number(1))
            : schema.spaces().stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElse(null);
    if (space == null) {
      return 0;
    }
    return give(
        stack,
        Messages.tuple(
            space.id(),
            space.name(),
            space.fields().stream().map(FieldDefinition::name).toList(),
            space.indexes().stream()
                .map(index -> List.of(index.id(), index.name(), index.type().name()))
                .toList()));
  }

  /// The key is followed by the iterator's code or nil, the offset and the limit.
  private int select(LuaStack stack) {
    byte[] key = values.keyAt(3);
    IteratorType iterator = iterator(stack, key);
    long maxBytes = call.server().scriptFacts().maxBytes;
    var bytes = new AtomicLong();
    var count = new AtomicInteger();
    stack.pushTable(0, 0);
    spaces()
        .select(
            space(stack),
            index(stack),
            iterator,
            key,
            (long) stack.number(5),
            (long) stack.number(6),
            tuple -> {
              if (bytes.addAndGet(TUPLE_BYTES + tuple.length) > maxBytes) {
                throw new ErrorReply("ERR not enough memory: select with a limit");
              }
              stack.push(tuple);
              stack.setElement(-2, count.incrementAndGet());
            });
    return 1;
  }

  private int count(LuaStack stack) {
    byte[] key = values.keyAt(3);
    return give(stack, spaces().count(space(stack), index(stack), iterator(stack, key), key));
  }

  private int size(LuaStack stack) {
    spaces().access().checkRead(space(stack));
    return give(stack, spaces().size(space(stack), index(stack)));
  }

  private int update(LuaStack stack) {
    Space space = space(stack);
    byte[] operations = values.tupleAt(4);
    return give(
        stack,
        writer(stack, true)
            .update(
                space, index(stack), values.keyAt(3), old -> parse(operations, space).update(old)));
  }

  private int upsert(LuaStack stack) {
    Space space = space(stack);
    writer(stack, true).upsert(space, values.tupleAt(2), parse(values.tupleAt(3), space)::upsert);
    return 0;
  }

  private int execute(LuaStack stack) {
    if (statements == null) {
      statements = new ScriptStatements(call);
    }
    return give(stack, statements.run(stack.byteArray(1), values.tupleAt(2)));
  }

  /// Triggers are set only in dynamic transactions, so none can be added while this one runs.
  private SpaceWriter writer(LuaStack stack, boolean needsMemory) {
    Spaces spaces = spaces();
    Space space = space(stack);
    spaces.access().checkWrite(space);
    if (space.isSystem()) {
      throw new ErrorReply("ERR A script cannot write to a system space");
    } else if (call.server().host().sql().catalog().runsLua(space)) {
      throw ErrorCode.UNSUPPORTED.with(
          "A Redis script",
          "writes to space '" + space.name() + "', which has Lua triggers or a functional index");
    }
    bridge.admitWrite(needsMemory);
    return spaces.writer();
  }

  private Spaces spaces() {
    if (entered == null) {
      entered = call.local(SpaceGate.class, SpaceGate::new).enter();
    }
    return entered;
  }

  private Space space(LuaStack stack) {
    return spaces().schema().space((long) stack.number(1));
  }

  private Index index(LuaStack stack) {
    return space(stack).index((long) stack.number(2));
  }

  private static IteratorType iterator(LuaStack stack, byte[] key) {
    if (stack.type(4) == LuaType.NUMBER) {
      return IteratorType.of((long) stack.number(4));
    }
    return new MessageReader(key).readArrayHeader() == 0 ? IteratorType.ALL : IteratorType.EQ;
  }

  private static TupleUpdate parse(byte[] operations, Space space) {
    return TupleUpdate.parse(operations, 1, space.format().numbersByName());
  }

  /// Gives an array of the one integer, or nothing if the text is none of 64 bits.
  private static int parseInteger(LuaStack stack) {
    String text = stack.text(1, Byte.MAX_VALUE);
    try {
      Object number =
          text.startsWith("-")
              ? (Object) Long.parseLong(text)
              : Messages.unsigned(Long.parseUnsignedLong(text));
      return give(stack, Messages.tuple(number));
    } catch (NumberFormatException noInteger) {
      return 0;
    }
  }

  private static int give(LuaStack stack, long number) {
    stack.push((double) number);
    return 1;
  }

  private static int give(LuaStack stack, byte @Nullable [] message) {
    if (message == null) {
      return 0;
    }
    stack.push(message);
    return 1;
  }
}
