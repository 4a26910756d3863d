/// Patterns and numbers as text, which permissions and the doors share.
@NullMarked
package io.santoku.network.text;

import org.jspecify.annotations.NullMarked;
