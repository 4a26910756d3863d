/// Requests and their results, in terms that the text, meta and binary protocols share.
@NullMarked
package io.santoku.memcached.request;

import org.jspecify.annotations.NullMarked;
