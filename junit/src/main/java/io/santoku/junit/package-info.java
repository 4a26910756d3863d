/// A real server for JUnit tests, with one annotation: [io.santoku.junit.SantokuTest].
@NullMarked
package io.santoku.junit;

import org.jspecify.annotations.NullMarked;
