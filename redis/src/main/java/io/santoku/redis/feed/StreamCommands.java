package io.santoku.redis.feed;

import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.StreamChanges;
import io.santoku.engine.stream.StreamId;
import java.util.List;

/// Writes the commands for changes to one stream.
record StreamCommands(CommandBuffer out, Place place) implements StreamChanges.Visitor {
  @Override
  public void added(StreamId id, List<Slice> namesAndValues) {
    begin("XADD").add(id.toString());
    namesAndValues.forEach(out::add);
  }

  @Override
  public void deleted(StreamId id) {
    out.batch(place.database(), "XDEL", place.key()).add(id.toString());
  }

  @Override
  public void trimmed(StreamId last) {
    var kept = new StreamId().set(last);
    if (kept.increment()) {
      begin("XTRIM").add("MINID").add(kept.toString());
    } else {
      begin("XTRIM").add("MAXLEN").add(0);
    }
  }

  @Override
  public void countersSet(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
    begin("XSETID").add(lastId.toString()).add("ENTRIESADDED").add(entriesAdded);
    out.add("MAXDELETEDID").add(maxDeletedId.toString());
  }

  @Override
  public void groupPut(Slice group, StreamId lastDelivered, long entriesRead, boolean isNew) {
    onGroup(isNew ? "CREATE" : "SETID", group).add(lastDelivered.toString());
    if (isNew) {
      out.add("MKSTREAM");
    }
    out.add("ENTRIESREAD").add(entriesRead);
  }

  @Override
  public void groupRemoved(Slice group) {
    onGroup("DESTROY", group);
  }

  @Override
  public void consumerAdded(Slice group, Slice consumer) {
    onGroup("CREATECONSUMER", group).add(consumer);
  }

  @Override
  public void consumerRemoved(Slice group, Slice consumer) {
    onGroup("DELCONSUMER", group).add(consumer);
  }

  @Override
  public void assigned(
      Slice group, Slice consumer, StreamId id, long deliveredMillis, long deliveries) {
    begin("XCLAIM").add(group).add(consumer).add(0).add(id.toString());
    out.add("TIME").add(deliveredMillis).add("RETRYCOUNT").add(deliveries);
    out.add("FORCE").add("JUSTID");
  }

  @Override
  public void acknowledged(Slice group, StreamId id) {
    begin("XACK").add(group).add(id.toString());
  }

  private CommandBuffer begin(String name) {
    return out.begin(place.database(), name).add(place.key());
  }

  private CommandBuffer onGroup(String subcommand, Slice group) {
    return out.begin(place.database(), "XGROUP").add(subcommand).add(place.key()).add(group);
  }
}
