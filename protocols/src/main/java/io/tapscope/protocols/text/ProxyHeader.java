package io.tapscope.protocols.text;

import io.tapscope.registry.protocol.Cursor;

/** What a load balancer sends ahead of its client's bytes, in version 1 or 2 of HAProxy's PROXY protocol. */
final class ProxyHeader {
    private static final String TEXT = "PROXY ";
    private static final int LONGEST_TEXT = 107;
    /** The signature without the two line ends that it starts with, which HTTP passes over anyway. */
    private static final String BINARY = "\0\r\nQUIT\n";

    private ProxyHeader() {}

    /** 0 if none starts here, and -1 if it takes more bytes to tell. */
    static int length(Cursor in) {
        if (agrees(in, TEXT)) {
            int end = in.fork().take(Math.min(in.length(), LONGEST_TEXT)).indexOf('\n');
            return end >= 0 ? end + 1 : in.length() < LONGEST_TEXT ? -1 : 0;
        }
        if (agrees(in, BINARY)) {
            int fixed = BINARY.length() + 4;
            int length = fixed
                    + (in.length() < fixed ? 0 : in.fork().skip(fixed - 2L).u16());
            return length <= in.length() ? length : -1;
        }
        return 0;
    }

    private static boolean agrees(Cursor in, String signature) {
        for (int i = 0; i < Math.min(in.length(), signature.length()); i++) {
            if (in.peek(i) != signature.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
