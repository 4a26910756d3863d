package io.santoku.wire.randomsql;

/// Some SQL that has a value, such as the name of a column.
record Expression(String text, Kind kind) {
  Expression qualifiedBy(String table) {
    return new Expression(table + "." + text, kind);
  }

  @Override
  public String toString() {
    return text;
  }
}
