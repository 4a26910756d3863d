package io.santoku.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.findRepeatableAnnotations;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;

/// What the annotations of a test class say, with those of the classes in which it is nested. These
/// are given outermost first, as JUnit does.
final class TestClasses {
  /// By name, as Spring need not be on the class path.
  private static final String SPRING_EXTENSION =
      "org.springframework.test.context.junit.jupiter.SpringExtension";

  private TestClasses() {}

  static Optional<SantokuTest> descriptionOf(Class<?> testClass, List<Class<?>> enclosing) {
    return findAnnotation(testClass, SantokuTest.class, enclosing);
  }

  static boolean usesSpring(Class<?> testClass, List<Class<?>> enclosing) {
    return Stream.concat(Stream.of(testClass), enclosing.stream())
        .flatMap(type -> findRepeatableAnnotations(type, ExtendWith.class).stream())
        .flatMap(extendWith -> Stream.of(extendWith.value()))
        .anyMatch(extension -> extension.getName().equals(SPRING_EXTENSION));
  }
}
