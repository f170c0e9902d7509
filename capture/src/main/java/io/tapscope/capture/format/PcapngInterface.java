package io.tapscope.capture.format;

import io.tapscope.capture.decode.LinkType;

/**
 * What an interface description block says.
 *
 * @param linkCode the {@link LinkType#code}, or -1 if {@code linkNumber} is not supported
 * @param nanosPerTick 0 unless a tick is a whole number of nanoseconds
 * @param resolution as in {@code if_tsresol}: a tick is 10 to the minus this or, with the top bit set, 2 to the minus
 *     the rest
 */
record PcapngInterface(
        int linkNumber, int linkCode, int snapLength, long nanosPerTick, int resolution, long offsetSeconds) {
    private static final long MAX_SECONDS = Long.MAX_VALUE / RecordReader.NANOS_PER_SECOND;
    private static final int BINARY = 0x80;
    private static final int FINEST_DECIMAL = 18;
    private static final int FINEST_BINARY = 63;

    static PcapngInterface of(int linkNumber, int snapLength, int resolution, long offsetSeconds) {
        if (resolution > (resolution < BINARY ? FINEST_DECIMAL : BINARY + FINEST_BINARY)) {
            throw new DamageException("damaged: an interface has the impossible time resolution " + resolution);
        }
        LinkType link = LinkType.of(linkNumber);
        long nanosPerTick = resolution <= 9 ? Math.powExact(10L, 9 - resolution) : 0;
        return new PcapngInterface(
                linkNumber, link == null ? -1 : link.code(), snapLength, nanosPerTick, resolution, offsetSeconds);
    }

    /** Nanoseconds since 1970: -1 if the time is before that, and {@link Long#MAX_VALUE} if it is after 2262. */
    long nanos(long ticks) {
        long nanos;
        if (nanosPerTick != 0) {
            nanos = Math.unsignedMultiplyHigh(ticks, nanosPerTick) == 0 ? ticks * nanosPerTick : -1;
        } else if (resolution < BINARY) {
            nanos = Long.divideUnsigned(ticks, Math.powExact(10L, resolution - 9));
        } else {
            int shift = resolution - BINARY;
            long high = Math.unsignedMultiplyHigh(ticks, RecordReader.NANOS_PER_SECOND);
            long low = ticks * RecordReader.NANOS_PER_SECOND;
            nanos = high >>> shift == 0 ? high << (Long.SIZE - shift) | low >>> shift : -1;
        }
        long offsetNanos = Math.clamp(offsetSeconds, -MAX_SECONDS, MAX_SECONDS) * RecordReader.NANOS_PER_SECOND;
        boolean tooLate = nanos < 0 || offsetNanos > Long.MAX_VALUE - nanos;
        return tooLate ? Long.MAX_VALUE : Math.max(-1, nanos + offsetNanos);
    }
}
