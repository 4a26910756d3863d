package io.santoku.junit;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.TestContextAnnotationUtils;

/// Spring's test framework finds it in `spring.factories`, and asks it about every test class.
final class SpringCustomizerFactory implements ContextCustomizerFactory {
  @Override
  public @Nullable ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    SantokuTest description =
        TestContextAnnotationUtils.findMergedAnnotation(testClass, SantokuTest.class);
    return description == null ? null : new SpringCustomizer(description);
  }
}
