package io.santoku.redis.list;

import io.santoku.engine.Entry;
import io.santoku.engine.ListValue;
import io.santoku.redis.command.Call;

/// An event loop's handles on lists. Opening one refuses a key of another type.
final class Lists implements AutoCloseable {
  private final ListValue first;
  private final ListValue second;

  private Lists(Call call) {
    first = new ListValue(call.transaction());
    second = new ListValue(call.transaction());
  }

  static ListValue open(Call call, Entry entry) {
    return call.local(Lists.class, Lists::new).first.open(entry);
  }

  /// On a handle of its own, for a key other than the one that is open.
  static ListValue openOther(Call call, Entry entry) {
    return call.local(Lists.class, Lists::new).second.open(entry);
  }

  @Override
  public void close() {
    first.close();
    second.close();
  }
}
