package io.santoku.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Repeated measurements of one figure.
final class Samples {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  double median() {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  double max() {
    return Collections.max(values);
  }
}
