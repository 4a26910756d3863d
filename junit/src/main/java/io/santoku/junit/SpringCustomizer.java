package io.santoku.junit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/// Gives a Spring context a server that lives as long as it does, and properties that lead there.
/// It is part of the key by which Spring caches contexts, so equal annotations share one.
record SpringCustomizer(SantokuTest description) implements ContextCustomizer {
  private static final String BEAN = TestServer.class.getName();
  private static final String REDIS = "spring.data.redis.";

  /// Spring Boot would prefer these to a host and a port, and so reach some other server.
  private static final List<String> TOPOLOGIES =
      List.of("cluster.nodes", "sentinel.nodes", "masterreplica.nodes");

  static TestServer serverOf(ExtensionContext test) {
    ApplicationContext context = SpringExtension.getApplicationContext(test);
    if (!context.containsBean(BEAN)) {
      throw new ExtensionConfigurationException(
          "Spring's context for %s has no server: put @SantokuTest on the class that configures it"
              .formatted(test.getRequiredTestClass().getName()));
    }
    return context.getBean(BEAN, TestServer.class);
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    var environment = context.getEnvironment();
    refuseTopologies(environment);
    ApplicationContext parent = context.getParent();
    if (parent != null && parent.containsBean(BEAN)) {
      return; // A @ContextHierarchy has one server, whose properties its children inherit.
    }
    var server = new TestServer(description, configuration.getTestClass().getClassLoader());
    var beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
    beans.registerSingleton(BEAN, server);
    // Being the first, it is destroyed after the beans that are its clients.
    beans.registerDisposableBean(BEAN, server::close);
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("santoku", properties(server.ports(), environment)));
  }

  private static Map<String, Object> properties(SantokuPorts ports, Environment environment) {
    var properties = new HashMap<String, Object>();
    properties.put(REDIS + "host", "localhost");
    properties.put(REDIS + "port", ports.redis());
    if (environment.containsProperty(REDIS + "url")) {
      properties.put(REDIS + "url", "redis://localhost:" + ports.redis());
    }
    properties.put("santoku.memcached.port", ports.memcached());
    properties.put("santoku.tarantool.port", ports.tarantool());
    return properties;
  }

  private static void refuseTopologies(Environment environment) {
    for (String topology : TOPOLOGIES) {
      String name = REDIS + topology;
      if (environment.containsProperty(name) || environment.containsProperty(name + "[0]")) {
        throw new ExtensionConfigurationException(
            "@SantokuTest starts a single server, but "
                + name
                + " leads elsewhere: unset it for tests");
      }
    }
  }
}
