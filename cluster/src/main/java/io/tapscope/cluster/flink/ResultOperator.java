package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNull;

import io.tapscope.cluster.merge.Completeness;
import io.tapscope.cluster.merge.Result;
import io.tapscope.rts.Distributed;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs the {@link Completeness} of a job's rows. */
final class ResultOperator extends ClockedOperator<Result> {
    private static final long serialVersionUID = 1;

    private final boolean provisional;
    private transient @Nullable Completeness completeness;

    ResultOperator(JobSpec spec, boolean provisional) {
        super(spec);
        this.provisional = provisional;
    }

    @Override
    void start(Distributed query, byte @Nullable [] saved) {
        completeness = new Completeness(query, spec.taps(), provisional, saved, this::emit);
    }

    @Override
    public void processElement(StreamRecord<Parcel> element) {
        Parcel parcel = element.getValue();
        if (parcel.port() == Parcel.NOTE) {
            requireNonNull(completeness).note(parcel.bytes());
        } else {
            requireNonNull(completeness).accept(parcel.bytes(), parcel.clockNanos());
        }
    }

    @Override
    void advance(long clockNanos) {
        requireNonNull(completeness).advance(clockNanos);
    }

    @Override
    byte[] save() {
        return requireNonNull(completeness).save();
    }

    @Override
    public void close() throws Exception {
        try (var _ = completeness) {
            super.close();
        }
    }
}
