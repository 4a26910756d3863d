/// What every route of the JSON API shares: its declaration, logins, and the way to the data.
@NullMarked
package io.santoku.console.api;

import org.jspecify.annotations.NullMarked;
