package io.tapscope.capture.decode;

/** For each frame of a batch, the innermost IP packet that does not lie in a fragment. */
public final class Deepest {
    private final Tunnels tunnels = new Tunnels(false);
    private final Layers mixed = new Layers();
    private Layers layers = mixed;

    public Layers layers() {
        return layers;
    }

    public boolean hasCutShort() {
        return tunnels.hasCutShort();
    }

    public void decode(Layers outer) {
        layers = outer;
        if (!Tunnels.mayBeIn(outer)) {
            return;
        }
        tunnels.decode(outer);
        Frames frames = mixed.frames();
        int[] inner = tunnels.inner().ip().network;
        frames.count = outer.frames().count;
        for (int i = 0; i < frames.count; i++) {
            Frames chosen = (inner[i] == 0 ? outer : tunnels.inner()).frames();
            frames.address[i] = chosen.address[i];
            frames.capturedLength[i] = chosen.capturedLength[i];
            frames.wireLength[i] = chosen.wireLength[i];
            frames.linkType[i] = chosen.linkType[i];
        }
        mixed.forget();
        layers = mixed;
    }
}
