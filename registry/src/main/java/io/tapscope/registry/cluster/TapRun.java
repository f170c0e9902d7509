package io.tapscope.registry.cluster;

/**
 * One run of a query's half on a tap.
 *
 * @param id the same for two runs only if they give the same rows
 * @param isFinite whether its input is all that the tap will ever have; otherwise it is a stretch of live traffic
 * @param slackNanos how far its clock is behind the packets
 */
public record TapRun(long id, boolean isFinite, long slackNanos) {}
