package io.tapscope.cluster.merge;

/**
 * A stretch of the stream's time in which a tap's packets are missing, or cannot be trusted.
 *
 * @param isSilence whether they may still come
 */
record Lack(int tap, long fromNanos, long toNanos, boolean isSilence) {}
