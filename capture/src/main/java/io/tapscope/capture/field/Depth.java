package io.tapscope.capture.field;

/** Which packet of a tunnel a field describes. */
public enum Depth {
    OUTER,
    /** The innermost, or none if the frame is no tunnel. */
    INNER,
    /** The innermost IP packet that can be reached without reassembly, which may be the outer one. Decoders read it. */
    DEEPEST
}
