package io.santoku.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestInstancePostProcessor;

/// What [SantokuTest] does in JUnit's lifecycle.
///
/// A class is reset and rolled back just as a test is, since Spring may hand its server on to the
/// next class.
final class SantokuExtension
    implements BeforeAllCallback,
        TestInstancePostProcessor,
        BeforeEachCallback,
        BeforeTestExecutionCallback,
        InvocationInterceptor,
        AfterEachCallback,
        AfterAllCallback,
        ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(SantokuExtension.class);

  private record Visit(TestServer server, Runnable rollBack) {}

  /// So that an enclosing instance is made with the server of the nested test.
  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    enter(context);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    enterAndProceed(context, invocation);
  }

  @Override
  public void postProcessTestInstance(Object instance, ExtensionContext context) {
    Injection.fillFields(instance, serverOf(context));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    enter(context);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    enterAndProceed(context, invocation);
  }

  @Override
  public void beforeTestExecution(ExtensionContext context) {
    enter(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    leave(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    leave(context);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return Injection.supplies(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return Injection.valueOf(parameter.getParameter().getType(), serverOf(context));
  }

  private static void enterAndProceed(ExtensionContext context, Invocation<?> invocation)
      throws Throwable {
    enter(context);
    invocation.proceed();
  }

  /// Resets the server for a class or a test, once. It is called again before each piece of the
  /// user's code, since Spring's own callbacks may come after ours and replace a dirty context.
  private static void enter(ExtensionContext context) {
    TestServer server = serverOf(context);
    Visit visit = context.getStore(NAMESPACE).get(context.getUniqueId(), Visit.class);
    if (visit != null && visit.server.equals(server)) {
      return;
    }
    context.getStore(NAMESPACE).put(context.getUniqueId(), new Visit(server, server.reset()));
    Injection.fillStaticFields(context.getRequiredTestClass(), server);
    context
        .getTestInstances()
        .ifPresent(
            all -> all.getAllInstances().forEach(each -> Injection.fillFields(each, server)));
  }

  private static void leave(ExtensionContext context) {
    Visit visit = context.getStore(NAMESPACE).remove(context.getUniqueId(), Visit.class);
    if (visit != null) {
      visit.rollBack.run();
    }
  }

  private static TestServer serverOf(ExtensionContext context) {
    return TestClasses.usesSpring(context.getRequiredTestClass(), context.getEnclosingTestClasses())
        ? SpringCustomizer.serverOf(context)
        : ownServer(context);
  }

  /// It is kept by the nearest class that has the annotation, and JUnit closes it after that class.
  private static TestServer ownServer(ExtensionContext context) {
    if (context.getElement().orElse(null) instanceof Class<?> type) {
      Optional<SantokuTest> description = findAnnotation(type, SantokuTest.class);
      if (description.isPresent()) {
        // JUnit 5 lacks `computeIfAbsent`. No other thread asks before the class has been entered.
        Store store = context.getStore(NAMESPACE);
        TestServer server = store.get(type, TestServer.class);
        if (server == null) {
          server = new TestServer(description.get(), type.getClassLoader());
          store.put(type, server);
        }
        return server;
      }
    }
    return ownServer(context.getParent().orElseThrow());
  }
}
