package io.tapscope.highlevel.mining.model;

/** The second of two series follows the first by so many steps, or leads it if they are negative. */
public record Lag(long steps, double correlation) {}
