package io.tapscope.cluster.flink;

import static java.util.Objects.requireNonNull;

import io.tapscope.cluster.merge.Divider;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Runs the {@link Divider}, and repeats each note for all partitions. */
final class DivideFunction extends RichFlatMapFunction<Parcel, Parcel> {
    private static final long serialVersionUID = 1;

    private final JobSpec spec;
    private transient @Nullable Divider divider;

    DivideFunction(JobSpec spec) {
        this.spec = spec;
    }

    @Override
    public void open(OpenContext context) throws IOException {
        divider = new Divider(spec.text().distribute().plan(), spec.partitions());
    }

    @Override
    public void flatMap(Parcel parcel, Collector<Parcel> out) {
        Divider.Outlet outlet = (partition, bytes) -> out.collect(Parcel.of(partition, parcel.port(), bytes));
        if (parcel.port() == Parcel.NOTE) {
            IntStream.range(0, spec.partitions()).forEach(partition -> outlet.rows(partition, parcel.bytes()));
        } else {
            requireNonNull(divider).accept(parcel.place(), parcel.port(), parcel.bytes(), outlet);
        }
    }

    @Override
    public void close() {
        if (divider != null) {
            divider.close();
        }
    }
}
