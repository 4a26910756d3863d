package io.santoku.sql.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/// The lines of `EXPLAIN QUERY PLAN` for one query, which go into one list with its subqueries'.
public final class Explanation {
  /// One loop, or other step.
  ///
  /// @param order of its loop, from the outermost
  /// @param from the place of its table in the `FROM` clause
  public record Line(int queryId, int order, int from, String detail) {}

  private final List<Line> lines;
  private final AtomicInteger lastId;
  private final int id;

  public Explanation() {
    this(new ArrayList<>(), new AtomicInteger(), 0);
  }

  private Explanation(List<Line> lines, AtomicInteger lastId, int id) {
    this.lines = lines;
    this.lastId = lastId;
    this.id = id;
  }

  public void add(String detail) {
    add(0, 0, detail);
  }

  public void add(int order, int from, String detail) {
    lines.add(new Line(id, order, from, detail));
  }

  /// Explains a subquery, and returns its id.
  public int addSubquery(Rows subquery, Frame frame) {
    var inner = new Explanation(lines, lastId, lastId.incrementAndGet());
    subquery.explain(frame, inner);
    return inner.id;
  }

  public List<Line> lines() {
    return lines;
  }
}
