package io.tapscope.capture.decode;

import io.tapscope.registry.tuple.Batch;

/** The link headers of a batch. Few queries read them, so finding IP does not record them. */
public final class LinkLayers {
    /** Of the payload after tags and labels, or -1. */
    public final int[] ethertype = new int[Batch.CAPACITY];

    /** The packet type of a Linux cooked header, or -1. */
    public final int[] cookedType = new int[Batch.CAPACITY];

    final int[] sourceMac = new int[Batch.CAPACITY];
    final int[] destinationMac = new int[Batch.CAPACITY];
    final int[] vlan = new int[Batch.CAPACITY];
    final int[] secondVlan = new int[Batch.CAPACITY];
    final int[] mpls = new int[Batch.CAPACITY];
    final int[] pppoe = new int[Batch.CAPACITY];
    final int[] arp = new int[Batch.CAPACITY];
    private final LinkWalker walker = new LinkWalker();

    void decode(Frames frames) {
        for (int i = 0; i < frames.count; i++) {
            ethertype[i] = Math.max(-1, walker.walk(frames.address[i], frames.capturedLength[i], frames.linkType[i]));
            cookedType[i] = walker.cookedType;
            sourceMac[i] = walker.sourceMac;
            destinationMac[i] = walker.destinationMac;
            vlan[i] = walker.vlan;
            secondVlan[i] = walker.secondVlan;
            mpls[i] = walker.mpls;
            pppoe[i] = walker.pppoe;
            arp[i] = walker.arp;
        }
    }
}
