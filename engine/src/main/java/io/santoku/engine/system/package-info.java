/// The few calls into the C library that Java has no way to make.
@NullMarked
package io.santoku.engine.system;

import org.jspecify.annotations.NullMarked;
