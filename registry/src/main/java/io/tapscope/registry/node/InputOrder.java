package io.tapscope.registry.node;

/** The order in which a node needs its input. */
public enum InputOrder {
    /** Rows may come from all capture threads at once, as long as heartbeats hold. */
    ANY,
    /** Rows come in the order of the stream; for packets that is by timestamp, source and position. */
    TOTAL
}
