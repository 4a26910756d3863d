package io.santoku.engine.tuple;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An array that is being updated. Untouched elements stay together in runs, so an operation costs
/// in proportion to the operations before it, however long the array.
final class DraftArray implements Draft.Container {
  /// Either `count` of the original elements from `first` on, or one [Draft].
  private record Run(int first, int count, @Nullable Draft draft) {}

  private final byte[] bytes;

  /// Where each original element starts, and where the last ends.
  private final int[] offsets;

  private final List<Run> runs = new ArrayList<>();
  private int size;

  DraftArray(byte[] bytes, int from) {
    var reader = new MessageReader(bytes, from);
    this.bytes = bytes;
    this.size = reader.readArrayHeader();
    this.offsets = new int[size + 1];
    for (int i = 0; i < size; i++) {
      offsets[i] = reader.position();
      reader.skip();
    }
    offsets[size] = reader.position();
    if (size > 0) {
      runs.add(new Run(0, size, null));
    }
  }

  int size() {
    return size;
  }

  Draft get(int index) {
    int place = cutBefore(index);
    cutBefore(index + 1);
    Run run = runs.get(place);
    if (run.draft != null) {
      return run.draft;
    }
    var draft = new Draft(bytes, offsets[run.first], offsets[run.first + 1]);
    runs.set(place, new Run(0, 1, draft));
    return draft;
  }

  void insert(int index, byte[] value) {
    runs.add(cutBefore(index), new Run(0, 1, new Draft(value)));
    size++;
  }

  void delete(int index, int count) {
    runs.subList(cutBefore(index), cutBefore(index + count)).clear();
    size -= count;
  }

  @Override
  public void writeTo(MessageWriter result) {
    result.arrayHeader(size);
    for (Run run : runs) {
      if (run.draft == null) {
        result.append(bytes, offsets[run.first], offsets[run.first + run.count]);
      } else {
        run.draft.writeTo(result);
      }
    }
  }

  /// Makes a run start at this element, and returns that run's place in the list.
  private int cutBefore(int index) {
    int place = 0;
    for (int left = index; left > 0; place++) {
      Run run = runs.get(place);
      if (left < run.count) {
        runs.set(place, new Run(run.first, left, null));
        runs.add(place + 1, new Run(run.first + left, run.count - left, null));
      }
      left -= run.count;
    }
    return place;
  }
}
