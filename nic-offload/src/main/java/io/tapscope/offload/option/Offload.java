package io.tapscope.offload.option;

/** Where the first part of the low-level queries runs. The rows are the same everywhere. */
public enum Offload {
    /**
     * Like {@link #KERNEL} where that is permitted and spares the host some packets, and otherwise like {@link #NONE}.
     */
    AUTO,
    NONE,
    /** In a simulated card, on files or live. */
    SIM,
    /** In a filter on the capture's own sockets, which leaves the host's traffic alone. */
    KERNEL,
    /** At the XDP hook of a dedicated tap port, where it consumes the packets that it counts. */
    XDP
}
