package io.tapscope.registry.routing;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.tuple.TupleCodec;
import io.tapscope.registry.type.Schema;

/**
 * Joins the instances of one low-level node, one on each capture thread, into a single stream. Its clock is that of the
 * slowest instance. Only the high-level thread calls it.
 */
final class Channel {
    private static final long ENDED = Long.MAX_VALUE;

    private final Fanout readers;
    private final TupleCodec codec;
    private final TupleBatch batch;
    private final long[] clocks;
    private long announced;

    Channel(Schema schema, int producers, Fanout readers) {
        Layout layout = new Layout(schema);
        this.readers = readers;
        codec = new TupleCodec(layout);
        batch = new TupleBatch(layout);
        clocks = new long[producers];
    }

    void tuples(long encoded) {
        readers.accept(codec.decode(encoded, batch));
    }

    void heartbeat(int producer, long clockNanos) {
        clocks[producer] = clockNanos;
        // A lone producer may send late rows or step back, and the outcome must not depend on how the ring was read.
        if (clocks.length == 1) {
            announce();
        }
    }

    void end(int producer) {
        clocks[producer] = ENDED;
    }

    /** Passes on the heartbeats since the last call as one, since closing windows costs a pass over the state. */
    void announce() {
        long clock = ENDED;
        for (long producerClock : clocks) {
            clock = Math.min(clock, producerClock);
        }
        if (clock != announced) {
            announced = clock;
            readers.accept(clock == ENDED ? Command.END : new Command.Heartbeat(clock));
        }
    }

    boolean hasEnded() {
        return announced == ENDED;
    }
}
