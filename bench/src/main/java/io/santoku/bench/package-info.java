/// Benchmarks that run inside one JVM. Start them with `bench/in-process`.
@NullMarked
package io.santoku.bench;

import org.jspecify.annotations.NullMarked;
