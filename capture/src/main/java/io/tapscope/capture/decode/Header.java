package io.tapscope.capture.decode;

/**
 * A kind of header that fields can be read from. A <em>place</em> is an int that holds a header's offset in its frame
 * and its kind; 0 means that the frame has none.
 */
public enum Header {
    SOURCE_MAC(1, Layer.SOURCE_MAC),
    DESTINATION_MAC(2, Layer.DESTINATION_MAC),
    VLAN(3, Layer.VLAN),
    SECOND_VLAN(4, Layer.SECOND_VLAN),
    MPLS(5, Layer.MPLS),
    PPPOE(6, Layer.PPPOE),
    ARP(7, Layer.ARP),
    IPV4(8, Layer.NETWORK),
    IPV6(9, Layer.NETWORK),
    TCP(10, Layer.TRANSPORT),
    UDP(11, Layer.TRANSPORT),
    ICMP(12, Layer.TRANSPORT),
    SCTP(13, Layer.TRANSPORT),
    /** The last address of an IPv4 source route that has hops to go. */
    ROUTE_END(14, Layer.DESTINATION);

    public static final int KINDS = 16;
    static final int KIND_BITS = 4;

    /** A frame has at most one header in each layer. */
    public enum Layer {
        SOURCE_MAC,
        DESTINATION_MAC,
        VLAN,
        SECOND_VLAN,
        MPLS,
        PPPOE,
        ARP,
        NETWORK,
        /** The network header, unless a source route names another destination. */
        DESTINATION,
        TRANSPORT
    }

    private final int kind;
    private final Layer layer;

    Header(int kind, Layer layer) {
        this.kind = kind;
        this.layer = layer;
    }

    public int kind() {
        return kind;
    }

    public Layer layer() {
        return layer;
    }

    public int at(int offset) {
        return offset << KIND_BITS | kind;
    }

    public static int kindOf(int place) {
        return place & (KINDS - 1);
    }

    public static int offsetOf(int place) {
        return place >>> KIND_BITS;
    }
}
