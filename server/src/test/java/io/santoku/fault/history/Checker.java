package io.santoku.fault.history;

import static io.santoku.fault.history.Violation.Kind.LOST_WRITE;
import static io.santoku.fault.history.Violation.Kind.OUT_OF_ORDER;
import static io.santoku.fault.history.Violation.Kind.PHANTOM;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Throws a [Violation] unless a history is linearizable.
///
/// A general checker searches, and each unanswered write doubles its work. Here every value is
/// written once, so the history itself tells the order of the [Version]s, and it only remains to
/// compare that with the order of time. The verdict is exact, and takes one sort.
public final class Checker {
  /// The reads that have yet to be given to a version, by what they saw.
  private final Map<String, List<Operation>> reads;

  private final List<Operation> history;

  private Checker(List<Operation> history) {
    this.history = history;
    this.reads =
        history.stream()
            .filter(Operation::hasOnlyRead)
            .collect(groupingBy(Operation::result, HashMap::new, toCollection(ArrayList::new)));
  }

  /// A write appends and returns the length, and a read returns the last item.
  ///
  /// @param items the list, read after all the answers in the history
  public static void checkList(List<Operation> history, List<String> items) {
    var checker = new Checker(history);
    checker.check(checker.versionsOfList(items));
  }

  /// A write adds one and returns the sum. The history should end with a read.
  public static void checkCounter(List<Operation> history) {
    var checker = new Checker(history);
    checker.check(checker.versionsOfCounter());
  }

  /// A compare-and-set returns what it found, and expects only what has been read. The history
  /// should end with a read.
  public static void checkRegister(List<Operation> history) {
    var checker = new Checker(history);
    checker.check(checker.versionsOfRegister());
  }

  private List<Version> versionsOfList(List<String> items) {
    Set<String> kept = new HashSet<>(items);
    var writes = new HashMap<String, Operation>();
    for (Operation operation : history) {
      if (operation.hasWritten() && !kept.contains(operation.request().value())) {
        throw new Violation(LOST_WRITE, operation + " is not in the list");
      } else if (operation.hasWritten() || operation.mayHaveWritten()) {
        writes.put(operation.request().value(), operation);
      }
    }

    var versions = new ArrayList<>(List.of(version(null, Request.NOTHING)));
    for (String item : items) {
      Operation write = writes.remove(item);
      if (write == null) {
        throw new Violation(PHANTOM, "the list holds " + item + " once too often, " + origin(item));
      } else if (write.hasWritten() && !write.result().equals(Integer.toString(versions.size()))) {
        throw new Violation(PHANTOM, write + " is item " + versions.size() + " of the list");
      }
      versions.add(version(write, item));
    }
    return versions;
  }

  /// A sum that nobody was told of is put down to the earliest unanswered write that is left.
  private List<Version> versionsOfCounter() {
    var writes = new HashMap<String, Operation>();
    written().forEach(write -> claim(writes, write.result(), write));
    Queue<Operation> unanswered =
        history.stream()
            .filter(Operation::mayHaveWritten)
            .sorted(comparingLong(Operation::startMicros))
            .collect(toCollection(ArrayDeque::new));

    var versions = new ArrayList<>(List.of(version(null, Request.NOTHING)));
    while (!writes.isEmpty() || !reads.isEmpty()) {
      String sum = Integer.toString(versions.size());
      Operation write = writes.containsKey(sum) ? writes.remove(sum) : unanswered.poll();
      if (write == null) {
        throw new Violation(PHANTOM, "the counter passed " + sum + ", to which nobody brought it");
      }
      versions.add(version(write, sum));
    }
    return versions;
  }

  /// Each plain write begins a chain, which compare-and-sets continue. An unanswered write that
  /// nobody saw is left out, as it may never have happened.
  private List<Version> versionsOfRegister() {
    var seen = new HashSet<>(reads.keySet());
    written().forEach(write -> seen.add(write.request().expected()));
    var heads = new ArrayList<Operation>();
    var successors = new HashMap<String, Operation>();
    for (Operation operation : history) {
      Request request = operation.request();
      if (operation.hasWritten()
          || (operation.mayHaveWritten() && seen.contains(request.value()))) {
        if (request.kind() == Request.Kind.WRITE) {
          heads.add(operation);
        } else {
          claim(successors, request.expected(), operation);
        }
      }
    }

    var versions = chain(null, successors);
    heads.stream()
        .map(head -> chain(head, successors))
        .sorted(comparingLong(Checker::zoneCentre))
        .forEach(versions::addAll);
    if (!successors.isEmpty()) {
      Operation orphan = successors.values().iterator().next();
      throw new Violation(
          PHANTOM, orphan + " found a value " + origin(orphan.request().expected()));
    }
    return versions;
  }

  private List<Version> chain(@Nullable Operation head, Map<String, Operation> successors) {
    var chain = new ArrayList<Version>();
    Operation write = head;
    do {
      String value = write == null ? Request.NOTHING : write.request().value();
      chain.add(version(write, value));
      write = successors.remove(value);
    } while (write != null);
    return chain;
  }

  /// Twice the middle of what Gibbons and Korach call a zone. A chain can come before another only
  /// if its last start precedes the other's first end, so if just one order will do, it is this.
  private static long zoneCentre(List<Version> chain) {
    long lastStart = Long.MIN_VALUE;
    long firstEnd = Long.MAX_VALUE;
    for (Operation operation : chain.stream().flatMap(Version::operations).toList()) {
      lastStart = Math.max(lastStart, operation.startMicros());
      firstEnd = Math.min(firstEnd, operation.deadlineMicros());
    }
    return lastStart + firstEnd;
  }

  private void check(List<Version> versions) {
    if (!reads.isEmpty()) {
      Operation read = reads.values().iterator().next().getFirst();
      throw new Violation(PHANTOM, read + " saw a value " + origin(read.result()));
    }

    Operation lastToStart = null;
    for (Version version : versions) {
      // Reads of one version may come in any order, and that of their starts is always good.
      version.reads().sort(comparingLong(Operation::startMicros));
      for (Operation operation : version.operations().toList()) {
        if (lastToStart == null || operation.startMicros() > lastToStart.startMicros()) {
          lastToStart = operation;
        } else if (operation.deadlineMicros() < lastToStart.startMicros()) {
          throw new Violation(
              OUT_OF_ORDER, lastToStart + " missed " + operation + ", which had ended before");
        }
      }
    }
  }

  private Version version(@Nullable Operation write, String value) {
    List<Operation> readers = reads.remove(value);
    return new Version(write, readers == null ? new ArrayList<>() : readers);
  }

  private Stream<Operation> written() {
    return history.stream().filter(Operation::hasWritten);
  }

  private String origin(String value) {
    return history.stream()
        .filter(operation -> operation.request().value().equals(value))
        .map(write -> "from " + write)
        .findFirst()
        .orElse("that nobody sent");
  }

  private static void claim(Map<String, Operation> places, String place, Operation write) {
    Operation rival = places.put(place, write);
    if (rival != null) {
      throw new Violation(LOST_WRITE, rival + " and " + write + " changed the same version");
    }
  }
}
