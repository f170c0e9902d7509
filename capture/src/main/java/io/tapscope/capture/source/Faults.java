package io.tapscope.capture.source;

/** Takes what is wrong with the lines of a feed, from any thread. */
@FunctionalInterface
interface Faults {
    void add(String input, long order, String cause);
}
