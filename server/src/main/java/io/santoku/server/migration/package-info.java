/// Moving from Redis: importing its files, and following it live.
@NullMarked
package io.santoku.server.migration;

import org.jspecify.annotations.NullMarked;
