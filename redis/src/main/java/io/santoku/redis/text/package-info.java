/// Redis's ways of reading and comparing text, as pure functions on bytes.
@NullMarked
package io.santoku.redis.text;

import org.jspecify.annotations.NullMarked;
