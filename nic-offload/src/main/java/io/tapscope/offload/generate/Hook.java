package io.tapscope.offload.generate;

import io.tapscope.capture.decode.Label;

/** Where a program is attached, which decides what it is told about a frame and what its result means. */
public enum Hook {
    /** It gives the number of bytes for the host. The offsets are those of {@code struct __sk_buff}. */
    SOCKET,
    /** It gives an {@code enum xdp_action}. */
    XDP;

    public static final int LENGTH = 0;
    public static final int PACKET_TYPE = 4;
    static final int HAD_TAG = 20;
    static final int TAG = 24;
    public static final int INTERFACE = 40;
    static final int XDP_INTERFACE = 12;
    public static final int OUTGOING = 4;

    // The helpers, from linux/bpf.h.
    public static final int GET_PROCESSOR = 8;
    public static final int LOAD_BYTES = 26;
    public static final int GET_TICKS = 118;
    public static final int GET_ATOMIC_TIME = 208;
    static final int XDP_GET_LENGTH = 188;
    static final int XDP_LOAD_BYTES = 189;

    static final int XDP_DROP = 1;
    static final int XDP_PASS = 2;

    /** The value of the field {@code direction} for a packet's type. */
    public static Label direction(long packetType) {
        return Label.of(packetType == OUTGOING ? "out" : "in");
    }
}
