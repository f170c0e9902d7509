package io.tapscope.capture.decode;

import io.tapscope.registry.memory.Memory;

/** Reads the options of an IPv4 header. */
final class Ipv4Options {
    private static final int END_OF_LIST = 0;
    private static final int NO_OPERATION = 1;
    private static final int LOOSE_SOURCE_ROUTE = 131;
    private static final int STRICT_SOURCE_ROUTE = 137;
    private static final int SHORTEST_ROUTE_BYTES = 7;

    private Ipv4Options() {}

    /**
     * The offset of the last address in a source route with hops to go, among options that lie up to {@code end}; or
     * -1.
     */
    static int routeEnd(long frame, int offset, int end) {
        while (offset + SHORTEST_ROUTE_BYTES <= end && Memory.u8(frame + offset) != END_OF_LIST) {
            int type = Memory.u8(frame + offset);
            int length = type == NO_OPERATION ? 1 : Math.max(2, Memory.u8(frame + offset + 1));
            if (type == LOOSE_SOURCE_ROUTE || type == STRICT_SOURCE_ROUTE) {
                int pointer = Memory.u8(frame + offset + 2);
                boolean underWay = pointer >= 4 && pointer % 4 == 0 && pointer < length && offset + length <= end;
                return underWay ? offset + length - 4 : -1;
            }
            offset += length;
        }
        return -1;
    }
}
