package io.tapscope.capture.filter;

/** A pcap filter for one link type, as a method. */
interface FrameTest {
    int REJECT = 0;
    int ACCEPT = 1;

    /** The filter asked for a byte that was not captured. */
    int CUT = 2;

    int test(long frame, int capturedLength, int wireLength);
}
