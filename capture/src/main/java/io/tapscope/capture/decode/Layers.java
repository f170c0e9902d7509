package io.tapscope.capture.decode;

/** A batch of frames and whichever of its layers have been asked for. Each is decoded at most once. */
public final class Layers {
    private final Frames frames = new Frames();
    private final IpLayers ip = new IpLayers(frames);
    private final LinkLayers link = new LinkLayers();
    private boolean ipDecoded;
    private boolean linkDecoded;

    /** Whoever changes the frames calls {@link #forget}. */
    public Frames frames() {
        return frames;
    }

    public void forget() {
        ipDecoded = false;
        linkDecoded = false;
    }

    public IpLayers ip() {
        if (!ipDecoded) {
            ip.decode();
            ipDecoded = true;
        }
        return ip;
    }

    public LinkLayers link() {
        if (!linkDecoded) {
            link.decode(frames);
            linkDecoded = true;
        }
        return link;
    }

    /** For each frame, the place of its header in this layer. */
    public int[] places(Header.Layer layer) {
        return switch (layer) {
            case NETWORK -> ip().network;
            case DESTINATION -> ip().destination();
            case TRANSPORT -> ip().transport;
            case SOURCE_MAC -> link().sourceMac;
            case DESTINATION_MAC -> link().destinationMac;
            case VLAN -> link().vlan;
            case SECOND_VLAN -> link().secondVlan;
            case MPLS -> link().mpls;
            case PPPOE -> link().pppoe;
            case ARP -> link().arp;
        };
    }

    /** For each frame, the offset at which the readable bytes of this layer end. */
    public int[] limits(Header.Layer layer) {
        return switch (layer) {
            case NETWORK, DESTINATION, TRANSPORT -> ip().limit;
            default -> frames.capturedLength;
        };
    }
}
