package io.tapscope.registry.routing;

/** What the high-level thread has to keep up with. */
public enum Pace {
    /** Input that is read as fast as the queries allow. Capture waits for the high level. */
    REPLAY,
    /** Recorded input under standing queries. Capture still waits. */
    PACED,
    /** Interfaces. Capture never waits: what the high level cannot take is dropped and counted. */
    LIVE
}
