/** The job: its topics, its operators, and how their state gets into checkpoints. */
@NullMarked
package io.tapscope.cluster.flink;

import org.jspecify.annotations.NullMarked;
