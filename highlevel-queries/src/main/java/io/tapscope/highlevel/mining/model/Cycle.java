package io.tapscope.highlevel.mining.model;

import java.io.Serializable;

/** A periodic part of a sequence, whose period counts in its values. */
record Cycle(double period, double variance) implements Serializable {}
