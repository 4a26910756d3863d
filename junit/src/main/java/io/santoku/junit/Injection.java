package io.santoku.junit;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/// What a test is given of its server. A final field is left to its constructor.
final class Injection {
  private Injection() {}

  static boolean supplies(Class<?> type) {
    return type == SantokuPorts.class || type == SantokuClock.class;
  }

  static Object valueOf(Class<?> type, TestServer server) {
    return type == SantokuPorts.class ? server.ports() : server.clock();
  }

  static List<Field> staticFields(Class<?> testClass) {
    return fields(testClass, true);
  }

  static void fillStaticFields(Class<?> testClass, TestServer server) {
    staticFields(testClass).forEach(field -> fill(field, null, server));
  }

  static void fillFields(Object instance, TestServer server) {
    fields(instance.getClass(), false).forEach(field -> fill(field, instance, server));
  }

  private static List<Field> fields(Class<?> testClass, boolean areStatic) {
    return ReflectionSupport.findFields(
        testClass,
        field ->
            supplies(field.getType())
                && !Modifier.isFinal(field.getModifiers())
                && Modifier.isStatic(field.getModifiers()) == areStatic,
        HierarchyTraversalMode.TOP_DOWN);
  }

  private static void fill(Field field, @Nullable Object instance, TestServer server) {
    try {
      ReflectionSupport.makeAccessible(field).set(instance, valueOf(field.getType(), server));
    } catch (IllegalAccessException e) {
      throw new ExtensionConfigurationException("@SantokuTest cannot set " + field, e);
    }
  }
}
