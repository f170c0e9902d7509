package io.tapscope.capture.live;

import java.io.IOException;

/** An interface that is being captured, through outages too. Apart from its taps, any thread may call it. */
interface Link extends AutoCloseable {
    String name();

    Tap tap(int thread);

    /** Says how much of each frame to capture from now on. The first call starts the capture. */
    void require(boolean wholeFrames) throws IOException;

    /** See {@link LiveSource#filterWith}. */
    default void filterWith(int program) throws IOException {
        throw new IOException("libpcap takes no eBPF program");
    }

    /**
     * Takes up the capture again if the interface is back.
     *
     * @return whether it has captured without a break since the last call
     */
    boolean check() throws IOException;

    @Override
    void close();
}
