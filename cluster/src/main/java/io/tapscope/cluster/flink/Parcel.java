package io.tapscope.cluster.flink;

/**
 * What goes from one operator to the next.
 *
 * @param place the tap that it is from or for, or else its partition
 * @param port which of a stage's streams its rows belong to, or {@link #NOTE}
 * @param clockNanos behind a stage, the time that released its rows
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Parcel(int place, int port, long clockNanos, byte[] bytes) {
    static final int NOTE = -1;

    static Parcel of(int place, int port, byte[] bytes) {
        return new Parcel(place, port, 0, bytes);
    }
}
