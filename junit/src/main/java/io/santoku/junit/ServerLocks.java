package io.santoku.junit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.parallel.ResourceLocksProvider;

/// Has the tests that share a server take turns under parallel execution. JUnit runs all of a class
/// that holds a lock on one thread.
final class ServerLocks implements ResourceLocksProvider {
  @Override
  public Set<Lock> provideForClass(Class<?> testClass) {
    return provideForNestedClass(List.of(), testClass);
  }

  @Override
  public Set<Lock> provideForNestedClass(List<Class<?>> enclosing, Class<?> testClass) {
    var locks = new HashSet<Lock>();
    locks.add(lockOn(List.of(enclosing, testClass)));
    if (TestClasses.usesSpring(testClass, enclosing)) {
      // Classes whose annotations are equal may be given the same context.
      TestClasses.descriptionOf(testClass, enclosing)
          .map(ServerLocks::lockOn)
          .ifPresent(locks::add);
    }
    // A static field of a common superclass can lead to only one server at a time.
    Injection.staticFields(testClass).forEach(field -> locks.add(lockOn(field)));
    return locks;
  }

  private static Lock lockOn(Object shared) {
    return new Lock("santoku: " + shared);
  }
}
