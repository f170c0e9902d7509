package io.tapscope.capture.field;

import java.util.List;

/** Where a field's value comes from. */
public sealed interface Origin {
    /** From fixed bytes of whichever of these headers the frame has. The first of them gives the layer to look in. */
    record Located(List<Location> locations) implements Origin {}

    /** From the capture record or the decoder. */
    enum Derived implements Origin {
        TIME,
        TIMESTAMP,
        POSITION,
        FEED,
        FEED_ROW,
        FRAME,
        LINK_TYPE,
        LABEL,
        IS_FRAGMENT,
        INTERFACE,
        DIRECTION,
        TUNNEL,
        TUNNEL_ID,
        WIRE_LENGTH,
        CAPTURED_LENGTH,

        ETHERTYPE,
        IP_VERSION,
        PROTOCOL,
        TOTAL_LENGTH,
        HEADER_LENGTH,
        FRAGMENT_OFFSET,
        MORE_FRAGMENTS,
        TRANSPORT_KIND,
        DATA_LENGTH,
        TCP_DATA,
        UDP_DATA
    }
}
