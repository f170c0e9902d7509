/**
 * What the steps of the job do with the messages of taps. Nothing here knows Flink, which moves and keeps the bytes.
 */
@NullMarked
package io.tapscope.cluster.merge;

import org.jspecify.annotations.NullMarked;
