/// Values in RDB, the format of Redis's and Valkey's `DUMP` payloads, files and full replication.
///
/// `ValueReader` reads every form that either has written for the types that Santoku has, and
/// trusts none of it. `ValueWriter` writes the oldest form that loses nothing. `RdbType` lists the
/// forms.
@NullMarked
package io.santoku.redis.rdb;

import org.jspecify.annotations.NullMarked;
