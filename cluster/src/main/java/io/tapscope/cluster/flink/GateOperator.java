package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNull;

import io.tapscope.cluster.merge.Gate;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.rts.Distributed;
import java.util.BitSet;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the {@link Gate}, whose clock becomes the job's watermark. There is one task, which only forwards rows. */
final class GateOperator extends ClockedOperator<Parcel> implements Gate.Outlet {
    static final OutputTag<Parcel> REPLIES = new OutputTag<>("replies", TypeInformation.of(Parcel.class));

    private static final long serialVersionUID = 1;
    private static final long TICK_MILLIS = 200;

    private final long waitMillis;
    private transient @Nullable Gate gate;
    private transient @Nullable BitSet refused;

    GateOperator(JobSpec spec, long waitMillis) {
        super(spec);
        this.waitMillis = waitMillis;
    }

    @Override
    void start(Distributed query, byte @Nullable [] saved) {
        Gate started = new Gate(query, spec.taps().size(), waitMillis, saved, now(), this);
        gate = started;
        refused = new BitSet();
        for (int i = 0; i < spec.taps().size(); i++) {
            int tap = i;
            getMetricGroup()
                    .addGroup("tap", spec.taps().get(i))
                    .gauge("clock", () -> millisOf(started.clockNanos(tap)));
        }
        var _ = getProcessingTimeService().scheduleWithFixedDelay(_ -> tick(started), 0, TICK_MILLIS);
    }

    /** A record that fails the job would do so at each restart. Without it, its tap counts as silent or as lacking. */
    @Override
    public void processElement(StreamRecord<Parcel> element) {
        int tap = element.getValue().place();
        try {
            requireNonNull(gate).accept(tap, element.getValue().bytes(), now());
            requireNonNull(refused).clear(tap);
        } catch (Gate.UnfitException unfit) {
            if (!requireNonNull(refused).get(tap)) {
                LoggerFactory.getLogger(GateOperator.class)
                        .warn(
                                "a record of the tap {} is left out: {}",
                                spec.taps().get(tap),
                                unfit.getMessage());
            }
            refused.set(tap);
        }
    }

    /** The source's watermarks only pace it. */
    @Override
    void advance(long clockNanos) {}

    @Override
    byte[] save() {
        return requireNonNull(gate).save();
    }

    @Override
    public void rows(int tap, int port, byte[] block) {
        emit(Parcel.of(tap, port, block));
    }

    @Override
    public void note(byte[] note) {
        emit(Parcel.of(0, Parcel.NOTE, note));
    }

    @Override
    public void clock(long nanos) {
        emitClock(nanos);
    }

    @Override
    public void reply(int tap, Message message) {
        output.collect(REPLIES, new StreamRecord<>(Parcel.of(tap, 0, MessageFormat.encode(message))));
    }

    @Override
    public void close() throws Exception {
        try (var _ = gate) {
            super.close();
        }
    }

    /** A checkpoint has no watermarks, so after a restart the clock is told again. */
    private void tick(Gate started) {
        started.advance(now());
        emitClock(started.clockNanos());
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
