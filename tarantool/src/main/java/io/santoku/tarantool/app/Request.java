package io.santoku.tarantool.app;

import io.santoku.engine.space.Spaces;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What a fiber is started for, from outside Lua.
///
/// @param subject source, a function's name or a file's path
/// @param work only of a [Kind#DATA] or a [Kind#READ]
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Request(
    Kind kind,
    Caller caller,
    byte[] subject,
    byte[] arguments,
    @Nullable Function<Spaces, byte[]> work,
    Procedures.@Nullable Completion completion) {
  /// In the order of the handlers in `requests.lua`.
  enum Kind {
    EVAL,
    CALL,
    DATA,
    READ,
    APP,
    CONNECT,
    DISCONNECT,
    COMMAND
  }
}
