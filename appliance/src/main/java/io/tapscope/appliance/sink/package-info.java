/** The sinks that a query can declare: rotating files, webhooks, IPFIX and Prometheus. */
@NullMarked
package io.tapscope.appliance.sink;

import org.jspecify.annotations.NullMarked;
