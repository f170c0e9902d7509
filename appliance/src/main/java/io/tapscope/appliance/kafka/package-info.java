/** How the appliance and the cluster reach Kafka. Nothing here is loaded unless a sink or a feed names it. */
@NullMarked
package io.tapscope.appliance.kafka;

import org.jspecify.annotations.NullMarked;
