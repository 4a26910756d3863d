package io.santoku.cluster.threads;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads, and never writes, private fields of JRaft and its Disruptor, which have no option for
/// some of their threads, and calls one private method. This ties us to their versions: with
/// others, no node may start.
final class Internals {
  private Internals() {}

  /// Follows a path of fields, each declared by the very class of the object before it.
  static <T> T read(Class<T> type, Object owner, String... path) {
    Object value = owner;
    for (String name : path) {
      value = readDeclared(value.getClass(), value, name);
    }
    return type.cast(value);
  }

  /// @param owner null for a static field
  static Object readDeclared(Class<?> declarer, @Nullable Object owner, String name) {
    try {
      Field field = declarer.getDeclaredField(name);
      field.setAccessible(true);
      return Objects.requireNonNull(field.get(owner), name);
    } catch (ReflectiveOperationException e) {
      throw unexpected(e);
    }
  }

  static void call(Object owner, String name, MethodType type, Object... arguments) {
    try {
      Method method = owner.getClass().getDeclaredMethod(name, type.parameterArray());
      method.setAccessible(true);
      method.invoke(owner, arguments);
    } catch (ReflectiveOperationException e) {
      throw unexpected(e);
    }
  }

  static Class<?> nested(Class<?> outer, String name) {
    try {
      return Class.forName(outer.getName() + "$" + name, true, outer.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw unexpected(e);
    }
  }

  private static LinkageError unexpected(ReflectiveOperationException cause) {
    return new LinkageError(
        "SOFAJRaft or its Disruptor is not of the version that Santoku was built with", cause);
  }
}
