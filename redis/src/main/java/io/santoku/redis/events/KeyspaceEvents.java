package io.santoku.redis.events;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.KeyChanges;
import io.santoku.engine.KeyListeners;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Network;
import io.santoku.network.Parcel;
import io.santoku.redis.pubsub.Broker;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/// Publishes an event for each cause of each change. Events are sent as the transaction commits, so
/// those of one key arrive in order, and none before its change is safe. Thread-safe.
public final class KeyspaceEvents implements KeyListeners.Listener {
  private static final System.Logger LOG = System.getLogger(KeyspaceEvents.class.getName());

  private final Store store;
  private final Broker broker;
  private final Network network;
  private final AtomicBoolean hasLostOne = new AtomicBoolean();

  /// Empty unless something is to be published.
  private volatile Set<EventClass> classes = EnumSet.noneOf(EventClass.class);

  public KeyspaceEvents(Store store, Broker broker, Network network) {
    this.store = store;
    this.broker = broker;
    this.network = network;
  }

  public synchronized void setClasses(Set<EventClass> wanted) {
    Set<EventClass> next = EnumSet.noneOf(EventClass.class);
    if (wanted.contains(EventClass.KEYSPACE) || wanted.contains(EventClass.KEYEVENT)) {
      next.addAll(wanted);
    }
    store.listeners().addInterestInAll((next.isEmpty() ? 0 : 1) - (classes.isEmpty() ? 0 : 1));
    classes = next;
  }

  @Override
  public void committed(KeyChanges changes) {
    // A client of a cluster listens to every node, and must not hear from each copy.
    if (store.shard() != null && store.role() != Role.PRIMARY) {
      return;
    }
    Set<EventClass> wanted = classes;
    while (!wanted.isEmpty()
        && broker.hasListeners()
        && !changes.areOfRebuild()
        && changes.next()) {
      Cause cause = changes.cause();
      if (wanted.contains(EventClass.of(cause))) {
        publish(
            nameOf(cause),
            changes.database(),
            changes.key(),
            network.parcelsAt(changes.position()));
      }
    }
  }

  public boolean reportsMisses() {
    return classes.contains(EventClass.MISS);
  }

  public void missed(int database, Slice key, Parcel.Source reader) {
    publish("keymiss", database, key, reader);
  }

  private static String nameOf(Cause cause) {
    return cause.name().toLowerCase(Locale.ROOT).replace("xgroup_", "xgroup-");
  }

  private void publish(String event, int database, Slice key, Parcel.Source source) {
    Set<EventClass> wanted = classes;
    try (var text = new GrowableBuffer(network.allocator())) {
      if (wanted.contains(EventClass.KEYSPACE)) {
        append(text, "__keyspace@" + database + "__:");
        text.append(key.address(), key.length());
        int channelLength = text.length();
        append(text, event);
        broker.publishEvent(
            new Slice().wrap(text.address(), channelLength),
            new Slice().wrap(text.address() + channelLength, event.length()),
            source);
      }
      if (wanted.contains(EventClass.KEYEVENT)) {
        text.truncate(0);
        append(text, "__keyevent@" + database + "__:" + event);
        broker.publishEvent(new Slice().wrap(text.address(), text.length()), key, source);
      }
    } catch (MemoryExhaustedException full) {
      if (!hasLostOne.getAndSet(true)) {
        LOG.log(
            System.Logger.Level.WARNING, "Keyspace events are being lost: " + full.getMessage());
      }
    }
  }

  private static void append(GrowableBuffer buffer, String text) {
    buffer.append(text.getBytes(ISO_8859_1));
  }
}
