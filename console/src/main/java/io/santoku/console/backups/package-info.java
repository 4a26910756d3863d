/// Snapshots and backups.
@NullMarked
package io.santoku.console.backups;

import org.jspecify.annotations.NullMarked;
