/** A broker, a Flink cluster and taps on loopback, for trying a query over several captures. */
@NullMarked
package io.tapscope.cluster.demo;

import org.jspecify.annotations.NullMarked;
