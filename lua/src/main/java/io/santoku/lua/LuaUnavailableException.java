package io.santoku.lua;

/// LuaJIT's native library cannot be loaded on this machine. The message says why.
public final class LuaUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LuaUnavailableException(String reason) {
    super(reason);
  }
}
