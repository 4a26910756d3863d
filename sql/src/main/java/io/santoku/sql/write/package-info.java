/// `INSERT`, `UPDATE` and `DELETE`, with the triggers and foreign keys that they set off.
@NullMarked
package io.santoku.sql.write;

import org.jspecify.annotations.NullMarked;
