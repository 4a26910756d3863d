/// Benchmarks that `bench/in-process`, `bench/embedded-start` and `bench/lettuce` start.
@NullMarked
package io.santoku.bench;

import org.jspecify.annotations.NullMarked;
