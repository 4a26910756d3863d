package io.santoku.bench;

/// One row of a benchmark's results, printed for `bench/jvm.py` to gather.
record Figures(String title, String row) {
  void print(String name, double value) {
    System.out.println(String.join("\t", "figure", title, row, name, Double.toString(value)));
  }
}
