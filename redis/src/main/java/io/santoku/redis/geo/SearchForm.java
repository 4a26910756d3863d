package io.santoku.redis.geo;

/// The grammars of the commands that search.
enum SearchForm {
  RADIUS(1, 6),
  RADIUS_READ_ONLY(1, 6),
  RADIUS_BY_MEMBER(1, 5),
  RADIUS_BY_MEMBER_READ_ONLY(1, 5),
  SEARCH(1, 2),
  SEARCH_AND_STORE(2, 3);

  final int sourceIndex;
  final int firstOption;

  SearchForm(int sourceIndex, int firstOption) {
    this.sourceIndex = sourceIndex;
    this.firstOption = firstOption;
  }

  /// Whether the center and the shape are options. Otherwise they follow the key.
  boolean takesAreaOptions() {
    return this == SEARCH || this == SEARCH_AND_STORE;
  }

  boolean takesDestinationOption() {
    return this == RADIUS || this == RADIUS_BY_MEMBER;
  }
}
