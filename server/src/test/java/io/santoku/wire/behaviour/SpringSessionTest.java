package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.session.Session;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.RedisIndexedSessionRepository.RedisSession;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;
import org.springframework.session.events.AbstractSessionEvent;
import org.springframework.session.events.SessionCreatedEvent;
import org.springframework.session.events.SessionDeletedEvent;
import org.springframework.session.events.SessionExpiredEvent;

/// Spring Session as an application sets it up. It turns keyspace events on by itself.
class SpringSessionTest {
  @EnableRedisIndexedHttpSession
  static class Application {}

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final AnnotationConfigApplicationContext spring =
      new AnnotationConfigApplicationContext();
  private final Queue<AbstractSessionEvent> events = new ConcurrentLinkedQueue<>();
  private RedisIndexedSessionRepository sessions;

  @BeforeEach
  void startApplication() {
    spring.register(Application.class);
    spring.registerBean(
        LettuceConnectionFactory.class,
        () -> new LettuceConnectionFactory("127.0.0.1", server.port()));
    spring.addApplicationListener(event -> {
      if (event instanceof AbstractSessionEvent sessionEvent) {
        events.add(sessionEvent);
      }
    });
    spring.refresh();
    sessions = spring.getBean(RedisIndexedSessionRepository.class);
  }

  @AfterEach
  void stopApplication() {
    spring.close();
  }

  @Test
  void sessionsAreAnnouncedAndFoundByIdAndByUser() {
    String phone = logIn("ann").getId();
    String laptop = logIn("ann").getId();
    String other = logIn("bob").getId();

    assertThat(sessions.findById(phone).<Object>getAttribute("basket")).isEqualTo(List.of("三徳"));
    assertThat(sessions.findByPrincipalName("ann")).containsOnlyKeys(phone, laptop);
    awaitEvents(SessionCreatedEvent.class, phone, laptop, other);
  }

  @Test
  void aSessionKeepsItsContentsUnderANewId() {
    RedisSession session = logIn("ann");
    String oldId = session.getId();
    String newId = session.changeSessionId();
    sessions.save(session);

    assertThat(sessions.findById(oldId)).isNull();
    assertThat(sessions.findById(newId).<Object>getAttribute("basket")).isEqualTo(List.of("三徳"));
    assertThat(sessions.findByPrincipalName("ann")).containsOnlyKeys(newId);
  }

  @Test
  void aDeletedSessionIsAnnounced() {
    String id = logIn("ann").getId();
    sessions.deleteById(id);

    awaitEvents(SessionDeletedEvent.class, id);
    assertThat(sessions.findById(id)).isNull();
    assertThat(sessions.findByPrincipalName("ann")).isEmpty();
  }

  @Test
  void anIdleSessionIsAnnouncedWithItsContentsThoughNobodyReadsIt() {
    String active = logIn("ann").getId();
    RedisSession idle = logIn("ann");
    idle.setMaxInactiveInterval(Duration.ofSeconds(1));
    sessions.save(idle);

    awaitEvents(SessionExpiredEvent.class, idle.getId());
    assertThat(events)
        .filteredOn(SessionExpiredEvent.class::isInstance)
        .map(event -> event.<Session>getSession().<Object>getAttribute("basket"))
        .containsExactly(List.of("三徳"));
    assertThat(sessions.findByPrincipalName("ann")).containsOnlyKeys(active);
  }

  private RedisSession logIn(String user) {
    RedisSession session = sessions.createSession();
    session.setAttribute(PRINCIPAL_NAME_INDEX_NAME, user);
    session.setAttribute("basket", List.of("三徳"));
    sessions.save(session);
    return session;
  }

  private void awaitEvents(Class<? extends AbstractSessionEvent> kind, String... sessionIds) {
    eventually(() ->
        assertThat(events)
            .filteredOn(kind::isInstance)
            .map(AbstractSessionEvent::getSessionId)
            .containsExactlyInAnyOrder(sessionIds));
  }
}
