package io.tapscope.codegen.library;

import io.tapscope.registry.memory.LimitException;
import io.tapscope.registry.plugin.Accumulator;
import io.tapscope.registry.tuple.RowView;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running aggregates whose state is a few numbers, which are empty until the first row. */
abstract class RunningNumbers implements Accumulator {
    long[] state = {};

    @Override
    public final void merge(byte[] saved) {
        state = new long[saved.length / Long.BYTES];
        ByteBuffer.wrap(saved).asLongBuffer().get(state);
    }

    @Override
    public final byte[] save() {
        ByteBuffer out = ByteBuffer.allocate(state.length * Long.BYTES);
        out.asLongBuffer().put(state);
        return out.array();
    }

    @Override
    public final @Nullable Object result(List<Object> arguments) {
        return state.length == 0 ? null : value();
    }

    @Override
    public final void nextWindow() {
        if (state.length > 0) {
            step();
        }
    }

    @Override
    public final long bytes() {
        return 48L + (long) state.length * Long.BYTES;
    }

    abstract Object value();

    abstract void step();

    static long sum(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException overflow) {
            throw new LimitException("a running total left the range of 64 bits; scale the values down");
        }
    }

    /** The highest that the total of all windows has been in this one. */
    static final class PeakTotal extends RunningNumbers {
        private static final int TOTAL = 0;
        private static final int PEAK = 1;

        @Override
        public void add(RowView arguments) {
            state = state.length == 0 ? new long[] {0, Long.MIN_VALUE} : state;
            state[TOTAL] = sum(state[TOTAL], arguments.getLong(0));
            state[PEAK] = Math.max(state[PEAK], state[TOTAL]);
        }

        @Override
        Object value() {
            return state[PEAK];
        }

        @Override
        void step() {
            state[PEAK] = state[TOTAL];
        }
    }

    /** The decay, and then the sums of the last windows, the newest first. */
    static final class MovingSum extends RunningNumbers {
        private static final int MAX_WINDOWS = 10_000;

        private final boolean decays;

        MovingSum(boolean decays) {
            this.decays = decays;
        }

        @Override
        public void add(RowView arguments) {
            if (state.length == 0) {
                long windows = arguments.getLong(1);
                if (windows < 1 || windows > MAX_WINDOWS) {
                    throw new LimitException("a moving sum is over 1 to " + MAX_WINDOWS + " windows, not " + windows);
                }
                state = new long[1 + (int) windows];
                state[0] = decays ? arguments.getBits(2) : 0;
            }
            state[1] = sum(state[1], arguments.getLong(0));
        }

        @Override
        Object value() {
            if (!decays) {
                return Arrays.stream(state).reduce(0, RunningNumbers::sum);
            }
            double total = 0;
            for (int age = state.length - 1; age >= 1; age--) {
                total = total * Double.longBitsToDouble(state[0]) + state[age];
            }
            return total;
        }

        @Override
        void step() {
            System.arraycopy(state, 1, state, 2, state.length - 2);
            state[1] = 0;
        }
    }

    /** The mean over a window of a signal that keeps each value until the next. */
    static final class TimeAverage extends RunningNumbers {
        private static final int LEVEL = 0;
        private static final int AREA = 1;
        private static final int SINCE = 2;
        private static final int START = 3;
        private static final int END = 4;
        private static final int WIDTH = 5;

        @Override
        public void add(RowView arguments) {
            long time = arguments.getLong(1);
            long width = Math.max(1, arguments.getLong(2));
            if (state.length == 0) {
                state = new long[] {0, 0, time, time, 0, width};
            }
            state[AREA] = Double.doubleToRawLongBits(areaUntil(time));
            state[LEVEL] = arguments.getBits(0);
            state[SINCE] = time;
            state[END] = sum(Math.floorDiv(time, width) * width, width);
        }

        @Override
        Object value() {
            return areaUntil(state[END]) / (state[END] - state[START]);
        }

        @Override
        void step() {
            state = new long[] {state[LEVEL], 0, state[END], state[END], sum(state[END], state[WIDTH]), state[WIDTH]};
        }

        private double areaUntil(long time) {
            return Double.longBitsToDouble(state[AREA]) + Double.longBitsToDouble(state[LEVEL]) * (time - state[SINCE]);
        }
    }
}
