/// What Prometheus and a load balancer ask for.
@NullMarked
package io.santoku.console.monitoring;

import org.jspecify.annotations.NullMarked;
