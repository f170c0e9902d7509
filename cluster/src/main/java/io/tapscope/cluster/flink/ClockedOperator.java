package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.cluster.Message;
import io.tapscope.rts.Distributed;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** An operator whose watermarks are a stream's clock, and which has one array of bytes that all its tasks agree on. */
abstract class ClockedOperator<T> extends AbstractStreamOperator<T> implements OneInputStreamOperator<Parcel, T> {
    private static final long serialVersionUID = 1;
    private static final long NANOS_PER_MILLI = 1_000_000;

    final JobSpec spec;
    private transient @Nullable ListState<byte[]> common;
    private transient long emittedMillis;

    ClockedOperator(JobSpec spec) {
        this.spec = spec;
    }

    /** {@code saved} is null unless it starts from a checkpoint. */
    abstract void start(Distributed query, byte @Nullable [] saved) throws Exception;

    abstract byte[] save() throws Exception;

    abstract void advance(long clockNanos);

    static long millisOf(long clockNanos) {
        return clockNanos == Message.Beat.ENDED ? Long.MAX_VALUE : clockNanos / NANOS_PER_MILLI;
    }

    static ListStateDescriptor<byte[]> listOfBytes(String name) {
        return new ListStateDescriptor<>(name, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
    }

    @Override
    public final void initializeState(StateInitializationContext context) throws Exception {
        common = context.getOperatorStateStore().getUnionListState(listOfBytes("common"));
    }

    @Override
    public final void open() throws Exception {
        super.open();
        Iterator<byte[]> saved = requireNonNull(common).get().iterator();
        start(spec.text().distribute(), saved.hasNext() ? saved.next() : null);
    }

    @Override
    public final void snapshotState(StateSnapshotContext context) throws Exception {
        requireNonNull(common).update(List.of(save()));
    }

    @Override
    public final void processWatermark(Watermark mark) {
        advance(mark.getTimestamp() == Long.MAX_VALUE ? Message.Beat.ENDED : mark.getTimestamp() * NANOS_PER_MILLI);
    }

    final void emit(T value) {
        output.collect(new StreamRecord<>(value));
    }

    final void emitClock(long clockNanos) {
        if (millisOf(clockNanos) > emittedMillis) {
            emittedMillis = millisOf(clockNanos);
            output.emitWatermark(new Watermark(emittedMillis));
        }
    }
}
