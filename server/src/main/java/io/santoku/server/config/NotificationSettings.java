package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.Setting.declare;

import io.santoku.redis.events.EventClass;
import java.util.List;
import java.util.Set;

/// The settings that say what clients are told of changes to keys.
public final class NotificationSettings {
  public static final Setting<Set<EventClass>> NOTIFY_KEYSPACE_EVENTS =
      declare("notify-keyspace-events", new EventClassesType(), "")
          .applied(
              "The classes of keyspace events to publish, of those that Redis and Valkey share");
  public static final Setting<Long> TRACKING_TABLE_MAX_KEYS =
      declare("tracking-table-max-keys", longInteger(0, Long.MAX_VALUE), "1000000")
          .applied(
              "Keys remembered for CLIENT TRACKING; 0 is no limit. Beyond this, or a"
                  + " quarter of the Java heap, readers are told that a key has changed, and it is"
                  + " forgotten");

  public static final List<Setting<?>> ALL =
      List.of(NOTIFY_KEYSPACE_EVENTS, TRACKING_TABLE_MAX_KEYS);

  private NotificationSettings() {}

  private record EventClassesType() implements ValueType<Set<EventClass>> {
    @Override
    public String describe() {
      return "any of the letters KEg$lshzxetdnmA";
    }

    @Override
    public Set<EventClass> parse(String text) throws BadValueException {
      Set<EventClass> classes = EventClass.parse(text);
      if (classes == null) {
        throw new BadValueException("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
      }
      return classes;
    }

    @Override
    public String print(Set<EventClass> classes) {
      return EventClass.print(classes);
    }
  }
}
