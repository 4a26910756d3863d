package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Seeded changes to a log, each with what it should leave.
final class RandomSteps {
  static final PeerId A = new PeerId("a.example", 1);
  static final PeerId B = new PeerId("127.0.0.1", 2);

  final Random random = new Random(1);

  record Model(long first, List<LogEntry> entries) {
    static Model of(SegmentLog log) {
      long first = log.getFirstLogIndex();
      return new Model(
          first,
          LongStream.rangeClosed(first, log.getLastLogIndex()).mapToObj(log::getEntry).toList());
    }

    long next() {
      return first + entries.size();
    }

    Model plus(List<LogEntry> more) {
      return new Model(first, Stream.concat(entries.stream(), more.stream()).toList());
    }
  }

  /// @param possible what a crash in it may leave besides the state before; its result is last
  record Step(Predicate<SegmentLog> action, List<Model> possible) {}

  Step next(Model model) {
    int size = model.entries.size();
    int cut = random.nextInt(size + 1);
    return switch (random.nextInt(20)) {
      case 0, 1 ->
          new Step(
              log -> log.truncatePrefix(model.first + cut),
              List.of(new Model(model.first + cut, model.entries.subList(cut, size))));
      case 2, 3 ->
          new Step(
              log -> log.truncateSuffix(model.first + cut - 1),
              List.of(new Model(model.first, model.entries.subList(0, cut))));
      case 4 -> {
        boolean resets = random.nextBoolean();
        long next = resets ? random.nextLong(1, model.next() + 9) : model.next() + 9;
        yield new Step(
            log -> resets ? log.reset(next) : log.truncatePrefix(next),
            List.of(new Model(next, List.of())));
      }
      default -> {
        List<LogEntry> more = entries(model.next(), random.nextInt(1, 6));
        var possible = new ArrayList<Model>();
        for (int count = 1; count <= more.size(); count++) {
          possible.add(model.plus(more.subList(0, count)));
        }
        yield new Step(log -> log.appendEntries(more) == more.size(), possible);
      }
    };
  }

  List<LogEntry> entries(long first, int count) {
    return LongStream.range(first, first + count)
        .mapToObj(index ->
            random.nextInt(10) == 0
                ? members(index, List.of(A, B))
                : data(index, random.nextInt(900)))
        .toList();
  }

  LogEntry data(long index, int length) {
    var bytes = new byte[length];
    random.nextBytes(bytes);
    var entry = new LogEntry(EntryType.ENTRY_TYPE_DATA);
    entry.setId(new LogId(index, random.nextInt(1, 50)));
    entry.setData(ByteBuffer.wrap(bytes));
    return entry;
  }

  static LogEntry members(long index, List<PeerId> oldPeers) {
    var entry = new LogEntry(EntryType.ENTRY_TYPE_CONFIGURATION);
    entry.setId(new LogId(index, 1));
    entry.setPeers(List.of(A));
    entry.setLearners(List.of(B));
    entry.setOldPeers(oldPeers);
    return entry;
  }
}
