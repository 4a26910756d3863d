/// What a transaction changed, and the journal that makes changes safe.
@NullMarked
package io.santoku.engine.effect;

import org.jspecify.annotations.NullMarked;
