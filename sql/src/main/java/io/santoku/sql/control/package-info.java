/// The statements about a transaction or a session.
@NullMarked
package io.santoku.sql.control;

import org.jspecify.annotations.NullMarked;
